// Which emitters exist at each frame, and what each may spawn. Fireworks come and go.
#pragma once

#include <vector>

#include "world/effect.h"
#include "world/emitter_slots.h"
#include "world/random.h"
#include "world/spawn_budget.h"

namespace particles {

// Unlike a slot, never used twice.
enum class EmitterId : uint32_t {};

struct Emitter {
  EmitterId id{};
  Slot slot{};
  Effect effect;
  uint32_t seed = 0;
  uint32_t capacity = 0;
  double age = 0;  // Negative while a firework's fuse burns.
  SpawnBudget budget;
};

class Show {
 public:
  // Throws if there are not enough slots for `emitter_count`.
  Show(uint32_t seed, uint32_t emitter_count, double step);

  // Goes on to the next frame; the first is number 1.
  void advance();

  [[nodiscard]] const std::vector<Emitter>& emitters() const { return emitters_; }
  [[nodiscard]] uint64_t frame() const { return frame_; }
  [[nodiscard]] double step() const { return step_; }
  [[nodiscard]] double time() const { return static_cast<double>(frame_) * step_; }

 private:
  void add(Effect effect, double delay);
  void add_firework();

  Random random_;
  double step_;
  uint64_t frame_ = 0;
  uint32_t added_ = 0;
  EmitterSlots slots_;
  std::vector<Emitter> emitters_;
};

}  // namespace particles

// Is told what the executor does. A call that is watched runs on one thread.
#pragma once

#include "cpu/program.h"
#include "cpu/view.h"

namespace fp::cpu {

class Wave;

// One lane's use of memory.
struct Touch {
  enum class Kind : uint8_t { Read, Write, Atomic, Count };

  Kind kind{};
  const View* view = nullptr;  // Null for one of the shader's variables.
  // Null if it lies outside. A write or an atomic has not happened yet.
  const uint8_t* bytes = nullptr;
  const uint8_t* written = nullptr;  // What a write will leave.
  uint32_t size = 0;
  uint64_t offset = 0;  // Within a buffer's view, or the variable.
  // Of a texel.
  const Level* level = nullptr;
  std::array<uint32_t, 3> at{};
  uint32_t sample = 0;

  bool changes() const { return kind != Kind::Read; }
};

class Watcher {
 public:
  virtual ~Watcher() = default;

  // With Fast, it is told of no operation but those that touch memory.
  virtual Pace pace() const = 0;

  // A group of threads, before any of its waves.
  virtual void group_began() {}
  virtual void began(const Wave&, Mask /*lanes*/) {}
  // They start on the wave's block.
  virtual void entered(const Wave&, Mask /*lanes*/) {}
  // The result, if it has one, is in its row.
  virtual void ran(const Wave&, ir::Value, Mask /*lanes*/) {}
  // The same, for a watcher that may put another result there.
  virtual void steer(Wave& wave, ir::Value value, Mask lanes) { ran(wave, value, lanes); }
  // They take that edge into a phi's block.
  virtual void moved(const Wave&, const Move&, Mask /*lanes*/) {}
  // They go round the loop that starts with that block again.
  virtual void repeated(const Wave&, uint32_t /*block*/, Mask /*lanes*/) {}
  virtual void touched(const Wave&, ir::Value, uint32_t /*lane*/, const Touch&) {}
  // Any use of a handle, whether it reaches memory or not.
  virtual void used(const Wave&, ir::Value, uint32_t /*lane*/, ir::Value /*handle*/) {}
  // All waves of the group have come to a barrier.
  virtual void group_met() {}
  virtual void ended(const Wave&) {}
  // Before the Error for the limit of steps or of time is thrown.
  virtual void ran_too_long(const Wave&, uint32_t /*block*/, Mask /*lanes*/) {}
};

}  // namespace fp::cpu

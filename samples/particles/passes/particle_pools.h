// Each emitter's memory on the GPU, and the compute pass that advances it.
#pragma once

#include "gpu/pipelines.h"
#include "world/show.h"

namespace particles {

// Keep it in step with shaders/particle.hlsli.
struct Particle {
  Vec3 position;
  float life_left = 0;
  Vec3 velocity;
  float lifetime = 0;
};

struct Pool {
  EmitterId owner{};
  Resource particles, counter;
  D3D12_GPU_VIRTUAL_ADDRESS constants = 0;  // This frame's.
};

struct Faults {
  // Every dead particle competes for the budget, so thread order picks the winners.
  bool race = false;
  // The fountain's colour at mid-life is given as blue, green, red.
  bool swapped_colour = false;
  // The first torch's red at mid-life has overflowed.
  bool infinite_colour = false;
};

class ParticlePools {
 public:
  ParticlePools(Device& device, Pipelines& pipelines, Faults faults);

  // Leaves every pool and counter in the UNORDERED_ACCESS state.
  void simulate(const Show& show);

  [[nodiscard]] const Pool& of(const Emitter& emitter) const {
    return pools_[static_cast<size_t>(emitter.slot)];
  }

 private:
  void follow(const Show& show);
  void upload_frame_inputs(const Show& show);

  Device& device_;
  const Pipeline& pipeline_;
  Faults faults_;
  std::array<Pool, kMaxEmitters> pools_;
};

}  // namespace particles

// Reads back what a frame left in each emitter's pool and counter, and prints it as JSON.
#pragma once

#include "passes/billboard_pass.h"

namespace particles {

class Statistics {
 public:
  // Records the copies, after the frame's passes.
  Statistics(const Device& device, const Show& show, const ParticlePools& pools,
             const DrawList& drawn);

  // Once the GPU has finished that frame, and before the show advances.
  void print() const;

 private:
  struct Row {
    const Emitter* emitter;
    bool drawn;
    Resource particles, counter;
  };

  uint64_t frame_;
  std::vector<Row> rows_;
};

}  // namespace particles

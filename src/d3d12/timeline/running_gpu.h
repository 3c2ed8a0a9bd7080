// What the planner can ask of a GPU that runs the submission while it is being planned.
#pragma once

#include "d3d12/timeline/planner.h"

namespace fp {

class RunningGpu {
 public:
  virtual ~RunningGpu() = default;

  // The plan since the last part. It ends with a cut, up to which the submission is to run now.
  virtual void run(Planned part) = 0;
  // The copy's bytes as the parts that have run left them. Gives the copy its id.
  virtual std::expected<Bytes, std::string> read(Copy& records) = 0;

  // Sees to it that a replay has the acceleration structure before this submission. Gives the
  // reason if it cannot, which is empty if no build of it was seen.
  virtual std::optional<std::string> bring_structure(uint64_t address) = 0;
  // The submission makes one there itself.
  virtual void makes_structure(uint64_t address) = 0;
};

}  // namespace fp

// Replays a capture's steps on the CPU.
#pragma once

#include "d3d12/replay/replay.h"
#include "d3d12/soft/machine.h"
#include "redo/inspector.h"

namespace fp::soft {

// An inspector that is also shown each action.
class Overseer : public redo::Inspector {
 public:
  using Inspector::Inspector;
  virtual ~Overseer() = default;

  virtual void saw(const Action& action) = 0;
};

// A call that the CPU cannot run is left out. What it writes is then unknown until the live run's
// bytes replace it, and so is all that is made from that.
class SoftTarget : public ReplayTarget {
 public:
  explicit SoftTarget(redo::Settings settings, Overseer* overseer = nullptr)
      : settings_(settings), overseer_(overseer) {}

  std::shared_ptr<StepRunner> make_runner(StepSource& source, ReplayObserver& observer,
                                          const ReplayOptions& options) const override;
  std::unique_ptr<Stopwatch> make_stopwatch(std::chrono::seconds watchdog) const override;

 private:
  redo::Settings settings_;
  Overseer* overseer_;
};

}  // namespace fp::soft

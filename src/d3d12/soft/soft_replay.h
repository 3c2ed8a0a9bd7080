// Replays a capture's steps on the CPU.
#pragma once

#include "d3d12/replay/replay.h"
#include "d3d12/soft/machine.h"

namespace fp::soft {

// Takes over the running of draws and dispatches, to look into them.
class Overseer {
 public:
  virtual ~Overseer() = default;

  virtual void saw(const Action& action) = 0;
  virtual void run(Work& work, int64_t event) = 0;
  // The CPU could not run it, or could not know what it reads.
  virtual void skipped(int64_t event, const std::string& why) = 0;
};

// A call that the CPU cannot run is left out. What it writes is then unknown until the live run's
// bytes replace it, and so is all that is made from that.
class SoftTarget : public ReplayTarget {
 public:
  explicit SoftTarget(Settings settings, Overseer* overseer = nullptr)
      : settings_(settings), overseer_(overseer) {}

  std::shared_ptr<StepRunner> make_runner(StepSource& source, ReplayObserver& observer,
                                          const ReplayOptions& options) const override;
  std::unique_ptr<Stopwatch> make_stopwatch(std::chrono::seconds watchdog) const override;

 private:
  Settings settings_;
  Overseer* overseer_;
};

}  // namespace fp::soft

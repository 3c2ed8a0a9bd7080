// The base of each command that runs a capture on a runtime.
#pragma once

#include "cli/command.h"
#include "d3d12/replay/replay.h"

namespace fp {

// On Linux the Windows twin runs the same command line, through Wine.
class ReplayingCommand : public Command {
 protected:
  // Adds --runtime, --watchdog and --breadcrumbs.
  void declare_runtime(Usage& usage);

  // Refuses bad input before a runtime, or Wine, is started.
  virtual void check_input() {}
  // Runs in the process that has the runtime.
  virtual ExitCode replay_here() = 0;

  Com<ID3D12Device> open_device() const;
  ReplayOptions replay_options() const;

 private:
  ExitCode run() final;

  std::filesystem::path runtime_;
  uint32_t watchdog_ = ReplayOptions{}.watchdog.count();
  bool breadcrumbs_ = false;
};

}  // namespace fp

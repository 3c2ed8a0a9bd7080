// The base of each command that runs a capture on a runtime.
#pragma once

#include "cli/runtime_flags.h"
#include "d3d12/api/com.h"
#include "d3d12/replay/replay.h"

#include "cli/replay_process.h"

namespace fp {

class ReplayProcess;

// For a Windows runtime on Linux, the Windows twin runs the same command line through Wine.
class ReplayingCommand : public Command {
 protected:
  void declare_runtime(Usage& usage) { runtime_flags_.declare(usage); }
  const RuntimeFlags& runtime_flags() const { return runtime_flags_; }

  // Refuses bad input before a runtime, or Wine, is started.
  virtual void check_input() {}
  // Gives a result if the command needs no runtime in this process, as when children replay for it.
  virtual std::optional<ExitCode> run_without_runtime() { return std::nullopt; }
  // Runs in the process that has the runtime.
  virtual ExitCode replay_here() = 0;

  // Throws an Error that lists what the capture needs and the runtime lacks.
  Com<ID3D12Device> open_device(const FrameFile& file);
  // Once the device is open.
  const RanOn& replayed_on() const { return replayed_on_; }
  ReplayOptions replay_options() const;

 private:
  ExitCode run() final;

  RuntimeFlags runtime_flags_;
  RanOn replayed_on_;
  const ReplayProcess* process_ = nullptr;  // While replay_here() runs.
};

}  // namespace fp

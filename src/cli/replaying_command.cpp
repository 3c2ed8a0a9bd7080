#include "cli/replaying_command.h"

#include "d3d12/replay/runtime.h"
#include "launch/twin.h"

namespace fp {

void ReplayingCommand::declare_runtime(Usage& usage) {
  usage.option("--runtime", "PATH", runtime_, "A folder with the Direct3D 12 DLLs to replay on");
  usage.option("--watchdog", "SECONDS", watchdog_,
               text("Call it a hang when the GPU finishes nothing for this long ({})", watchdog_));
  usage.flag("--breadcrumbs", breadcrumbs_, "Mark the GPU's progress, to place a hang exactly");
}

ReplayOptions ReplayingCommand::replay_options() const {
  return {.breadcrumbs = breadcrumbs_, .watchdog = std::chrono::seconds(watchdog_)};
}

ExitCode ReplayingCommand::run() {
  if (watchdog_ == 0) bad_input("--watchdog must be at least 1 second");
  if (!runtime_.empty() && !std::filesystem::exists(runtime_ / "d3d12.dll")) {
    bad_input("--runtime needs a folder that holds d3d12.dll, and {} does not", runtime_.string());
  }
  check_input();
#ifdef _WIN32
  return replay_here();
#else
  // Wine reads Linux paths too, and a report then names each file as it was typed.
  const int code = run_windows_twin(command_line);
  if (code < 0 || code > static_cast<int>(ExitCode::RuntimeFailed)) {
    runtime_failed("the replay's process ended with code {}", code);
  }
  return static_cast<ExitCode>(code);
#endif
}

Com<ID3D12Device> ReplayingCommand::open_device() const {
#ifdef _WIN32
  return open_runtime(runtime_, breadcrumbs_);
#else
  runtime_failed("the Linux build has no runtime of its own");
#endif
}

}  // namespace fp

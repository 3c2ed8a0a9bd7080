#include "cli/replaying_command.h"

#include "d3d12/replay/runtime.h"
#include "launch/this_process.h"
#include "launch/twin.h"

namespace fp {

ReplayOptions ReplayingCommand::replay_options() const {
  return {.breadcrumbs = runtime_flags_.breadcrumbs,
          .watchdog = std::chrono::seconds(runtime_flags_.watchdog)};
}

ExitCode ReplayingCommand::run() {
  const std::vector<RuntimeChoice> choices = runtime_flags_.choices();
  check_input();
  if (const std::optional<ExitCode> code = run_without_runtime()) return *code;
  if (choices.size() > 1) bad_input("this command takes one --runtime and one --adapter");
  if (!kThroughWine || choices[0].runtime.contains(".so")) return replay_here();
  // Wine reads Linux paths too, and a report then names each file as it was typed.
  const int code = run_windows_twin(command_line);
  if (code < 0 || code > static_cast<int>(ExitCode::RuntimeFailed)) {
    runtime_failed("the replay's process ended with code {}", code);
  }
  return static_cast<ExitCode>(code);
}

Com<ID3D12Device> ReplayingCommand::open_device(const FrameFile&) {
  replayed_on_.runtime = runtime_flags_.choices()[0].runtime;
  return open_runtime(replayed_on_.runtime, runtime_flags_.breadcrumbs);
}

}  // namespace fp

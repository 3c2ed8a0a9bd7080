#include "cli/replaying_command.h"

#include "cli/replay_process.h"
#include "cli/runtime_place.h"
#include "d3d12/replay/lacks.h"
#include "d3d12/replay/runtime_guard.h"

namespace fp {
namespace {

// A short --watchdog is meant for the GPU. Compiling one pipeline can take seconds.
constexpr uint32_t kLeastSecondsForCall = 10;

std::string runtime_name(const std::string& typed) {
#ifdef _WIN32
  if (locate_runtime(typed).kind == RuntimePlace::Kind::System) return system_runtime_name();
#endif
  return typed;
}

}  // namespace

ReplayOptions ReplayingCommand::replay_options() const {
  return {.breadcrumbs = runtime_flags_.breadcrumbs,
          .watchdog = std::chrono::seconds(runtime_flags_.watchdog)};
}

ExitCode ReplayingCommand::run() {
  const ReplayProcess process;
  const std::vector<RuntimeChoice> choices = runtime_flags_.choices();
  check_input();
  if (const std::optional<ExitCode> code = run_without_runtime()) return *code;
  if (choices.size() > 1) bad_input("this command takes one --runtime and one --adapter");
  if (!process.is_this_one())
    return run_in_replay_process(command_line, locate_runtime(choices[0].runtime));
  guard_process(std::chrono::seconds(std::max(runtime_flags_.watchdog, kLeastSecondsForCall)));
  process_ = &process;
  return replay_here();
}

Com<ID3D12Device> ReplayingCommand::open_device(const FrameFile& file) {
  const RuntimeChoice choice = runtime_flags_.choices()[0];
  const auto [device, adapter] =
      open_runtime(locate_runtime(choice.runtime), choice.adapter, runtime_flags_.breadcrumbs);
  replayed_on_ = {runtime_name(choice.runtime), adapter.name, adapter.driver};

  std::string lacks;
  for (const std::string& lack : find_lacks(file, device.get())) lacks += "\n  " + lack;
  if (!lacks.empty()) {
    runtime_failed(
        "nothing was run, since the frame needs what this runtime lacks:{}\n"
        "Captured on {}\nThis runtime is {}",
        lacks, ran_on_text(captured_on(file)), ran_on_text(replayed_on_));
  }
  process_->add_to_failure_report(runs_text(captured_on(file), replayed_on_));
  return device;
}

}  // namespace fp

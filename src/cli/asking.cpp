#include "cli/asking.h"

namespace fp {

void MomentFlags::declare(Usage& usage) {
  usage.option("--event", "N", event, "As this event found it, before it ran");
  usage.option("--after", "N", after, "As this event left it");
  declare_command(usage, command);
}

void declare_command(Usage& usage, std::optional<uint64_t>& command) {
  usage.option("--command", "N", command, "One command of that event, an indirect call, from 0");
}

WarmWorker& Asker::worker_for(const RuntimeRequest& runtime) {
  return worker_ ? *worker_ : worker_.emplace(runtime, WorkerOptions{.progress = bar_.updater()});
}

Redo& Asker::redo_on(const RuntimeRequest& runtime, const FrameFile& file) {
  // The bar goes as each job ends, before anything is printed.
  return redo_.emplace(worker_for(runtime), file, [this] {
    return std::shared_ptr<void>(nullptr, [this](void*) { bar_.erase(); });
  });
}

void RedoFlags::declare(Usage& usage) {
  flags_.declare(
      usage, "What redoes work: cpu, none, system, warp, or a runtime's folder or library (cpu)");
}

std::optional<RuntimeRequest> RedoFlags::choice() const {
  if (flags_.runtimes.size() == 1 && lower_case(flags_.runtimes[0]) == "none") return std::nullopt;
  RuntimeRequest chosen = flags_.choice();
  if (flags_.runtimes.empty() && flags_.adapters.empty()) chosen.runtime = kCpuRuntime;
  return chosen;
}

Redo* RedoFlags::redo(const FrameFile& file) {
  const std::optional<RuntimeRequest> runtime = choice();
  return runtime ? &redo_on(*runtime, file) : nullptr;
}

std::string RedoFlags::hint() const {
  const std::optional<RuntimeRequest> runtime = choice();
  return runtime && !is_cpu(runtime->runtime)
             ? ""
             : "; --runtime system redoes the work on this machine's driver";
}

void CpuFlags::declare(Usage& usage) {
  usage.option("--runtime", "cpu", runtime_.runtime, "Only the CPU can follow a shader's steps");
  usage.option("--watchdog", "SECONDS", runtime_.watchdog,
               text("Give up on a call that takes this long ({})", runtime_.watchdog));
}

RuntimeRequest CpuFlags::choice() const {
  if (!is_cpu(runtime_.runtime))
    bad_input("only the CPU can follow a shader's steps; leave out --runtime {}", runtime_.runtime);
  if (runtime_.watchdog == 0) bad_input("--watchdog must be at least 1 second");
  return runtime_;
}

}  // namespace fp

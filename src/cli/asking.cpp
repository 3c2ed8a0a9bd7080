#include "cli/asking.h"

namespace fp {

void MomentFlags::declare(Usage& usage) {
  usage.option("--event", "N", event, "As this event found it, before it ran");
  usage.option("--after", "N", after, "As this event left it");
  declare_command(usage, command);
}

void declare_command(Usage& usage, std::optional<uint64_t>& command) {
  usage.option("--command", "N", command, "One command of that event, an ExecuteIndirect, from 0");
}

void RedoFlags::declare(Usage& usage) { flags_.declare(usage); }

std::optional<RuntimeRequest> RedoFlags::choice() const {
  return flags_.runtimes.empty() && flags_.adapters.empty() ? std::nullopt
                                                            : std::optional(flags_.choice());
}

Redo* RedoFlags::redo(const FrameFile& file) {
  const std::optional<RuntimeRequest> runtime = choice();
  if (!runtime) return nullptr;
  if (!worker_) worker_.emplace(*runtime, WorkerOptions{.progress = bar_.updater()});
  // The bar goes as each job ends, before anything is printed.
  return &redo_.emplace(*worker_, file, [this] {
    return std::shared_ptr<void>(nullptr, [this](void*) { bar_.erase(); });
  });
}

}  // namespace fp

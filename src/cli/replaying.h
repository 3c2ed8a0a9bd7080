// What the commands that replay share: the flags for the runtime and the rules, and a job's run.
#pragma once

#include "cli/command.h"
#include "engine/precision_judge.h"
#include "report/progress.h"

namespace fp {

struct RuntimeFlags {
  // --runtime and --adapter, which may repeat, --watchdog and --breadcrumbs.
  void declare(Usage& usage, const std::string& about =
                                 "system or cpu; for Direct3D 12 a folder, a library or warp; for "
                                 "Vulkan a driver's .json");
  // One for each --runtime or --adapter, paired in order; a lone one of either serves all. With
  // neither, the system's. Throws an Error for a runtime that is not there.
  std::vector<RuntimeRequest> choices() const;
  // For a command that takes one.
  RuntimeRequest choice() const;

  std::vector<std::string> runtimes;
  std::vector<std::string> adapters;
  uint32_t watchdog = RuntimeRequest().watchdog;
  bool breadcrumbs = false;
};

struct JudgeFlags {
  void declare(Usage& usage);
  // Empty without --judge.
  std::optional<JudgeSettings> settings(const RuntimeFlags& runtime) const;

  bool judges = false;
  std::optional<uint64_t> limit;
};

// Runs one job in a worker of its own, with a progress bar.
auto run_with_bar(const Backend& backend, const RuntimeRequest& runtime, const auto& job) {
  ProgressBar bar;
  return Worker(backend, runtime, {.progress = bar.updater()}).run(job);
}

// Refuses, before any work is done, an output that cannot be written, is an input, or is named
// twice.
void check_outputs(const std::vector<std::filesystem::path>& inputs,
                   std::initializer_list<std::optional<std::filesystem::path>> outputs);

// --rule and --rules.
void declare_rules(Usage& usage, Rules& rules);

}  // namespace fp

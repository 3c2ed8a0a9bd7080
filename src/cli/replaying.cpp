#include "cli/replaying.h"

#include "base/disk.h"
#include "engine/backends.h"
#include "store/staged_file.h"

namespace fp {

void RuntimeFlags::declare(Usage& usage, const std::string& about) {
  usage.option("--runtime", "PATH", runtimes, about);
  usage.option("--adapter", "NAME", adapters, "Its adapter, by number or part of its name");
  usage.option(
      "--watchdog", "SECONDS", watchdog,
      text("Call it a hang when the GPU or the runtime finishes nothing for this long ({})",
           watchdog));
  usage.flag("--breadcrumbs", breadcrumbs, "Mark the GPU's progress, to place a hang exactly");
}

std::vector<RuntimeRequest> RuntimeFlags::choices() const {
  if (watchdog == 0) bad_input("--watchdog must be at least 1 second");
  if (runtimes.size() > 1 && adapters.size() > 1 && runtimes.size() != adapters.size()) {
    bad_input("give one --adapter, or one for each --runtime");
  }
  for (const std::string& runtime : runtimes) backend_for_runtime(runtime).host_for(runtime);
  const auto nth = [](const std::vector<std::string>& given, size_t n) {
    return given.empty() ? "" : given[std::min(n, given.size() - 1)];
  };
  std::vector<RuntimeRequest> all(std::max({runtimes.size(), adapters.size(), size_t{1}}));
  for (size_t n = 0; n < all.size(); ++n)
    all[n] = {nth(runtimes, n), nth(adapters, n), watchdog, breadcrumbs};
  return all;
}

RuntimeRequest RuntimeFlags::choice() const {
  const std::vector<RuntimeRequest> all = choices();
  if (all.size() > 1) bad_input("this command takes one --runtime and one --adapter");
  return all[0];
}

void check_outputs(const std::vector<std::filesystem::path>& inputs,
                   std::initializer_list<std::optional<std::filesystem::path>> outputs) {
  std::vector<std::filesystem::path> earlier;
  for (const auto& output : outputs) {
    if (!output) continue;
    const auto is_output = std::bind_front(is_same_file, *output);
    if (std::ranges::any_of(inputs, is_output))
      bad_input("{} is the capture itself or another input, which would be lost; name another file",
                output->string());
    if (std::ranges::any_of(earlier, is_output))
      bad_input("{} is named for two outputs; give each its own file", output->string());
    const StagedFile can_be_written(earlier.emplace_back(*output));
  }
}

void declare_rules(Usage& usage, Rules& rules) {
  usage.option("--rule", "TEXT", rules.lines,
               "Edit the frame: skip, replace, set, state or solid, and what to select");
  usage.option("--rules", "FILE", rules.files, "A file with one rule on each line");
}

void JudgeFlags::declare(Usage& usage) {
  usage.flag("--judge", judges, "Tell whether the API's rules of precision allow each difference");
  usage.option("--judge-limit", "N", limit, "Examine only a checkpoint's N worst texels or words");
}

std::optional<JudgeSettings> JudgeFlags::settings(const RuntimeFlags& runtime) const {
  if (limit && !judges) bad_input("--judge-limit goes with --judge");
  if (limit == 0U) bad_input("--judge-limit must be at least 1");
  if (!judges) return std::nullopt;
  return JudgeSettings{.limit = limit.value_or(UINT64_MAX), .watchdog = runtime.watchdog};
}

}  // namespace fp

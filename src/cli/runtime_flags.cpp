#include "cli/runtime_flags.h"

#include <nlohmann/json.hpp>

#include "cli/runtime_place.h"

namespace fp {

void RuntimeFlags::declare(Usage& usage) {
  usage.option("--runtime", "PATH", runtimes,
               "The Direct3D 12 runtime: a folder, a DLL, a Linux library, warp or system");
  usage.option("--adapter", "NAME", adapters, "Its adapter, by number or part of its name");
  usage.option(
      "--watchdog", "SECONDS", watchdog,
      text("Call it a hang when the GPU or the runtime finishes nothing for this long ({})",
           watchdog));
  usage.flag("--breadcrumbs", breadcrumbs, "Mark the GPU's progress, to place a hang exactly");
}

std::vector<RuntimeChoice> RuntimeFlags::choices() const {
  if (watchdog == 0) bad_input("--watchdog must be at least 1 second");
  if (runtimes.size() > 1 && adapters.size() > 1 && runtimes.size() != adapters.size()) {
    bad_input("give one --adapter, or one for each --runtime");
  }
  for (const std::string& runtime : runtimes) locate_runtime(runtime);
  const auto nth = [](const std::vector<std::string>& given, size_t n) {
    return given.empty() ? "" : given[std::min(n, given.size() - 1)];
  };
  std::vector<RuntimeChoice> all(std::max({runtimes.size(), adapters.size(), size_t{1}}));
  for (size_t n = 0; n < all.size(); ++n) all[n] = {nth(runtimes, n), nth(adapters, n)};
  return all;
}

std::vector<std::string> RuntimeFlags::words_for(const RuntimeChoice& choice) const {
  std::vector<std::string> words{text("--watchdog={}", watchdog)};
  if (!choice.runtime.empty()) words.push_back("--runtime=" + choice.runtime);
  if (!choice.adapter.empty()) words.push_back("--adapter=" + choice.adapter);
  if (breadcrumbs) words.emplace_back("--breadcrumbs");
  return words;
}

RanOn captured_on(const FrameFile& file) {
  return {file.meta("runtime"), file.meta("adapter"), file.meta("driver")};
}

std::string ran_on_text(const RanOn& on) {
  const auto known = [](const std::string& part) { return part.empty() ? "unknown" : part; };
  return text("{}, adapter {}, driver {}", known(on.runtime), known(on.adapter), known(on.driver));
}

std::string runs_text(const RanOn& captured, const RanOn& replayed) {
  return text("Captured on {}\nReplayed on {}", escaped(ran_on_text(captured)),
              escaped(ran_on_text(replayed)));
}

Json ran_on_json(const RanOn& on) {
  return {{"runtime", on.runtime}, {"adapter", on.adapter}, {"driver", on.driver}};
}

RanOn ran_on_from(const Json& object) {
  return {object.value("runtime", ""), object.value("adapter", ""), object.value("driver", "")};
}

}  // namespace fp

#include "redo/inspector.h"

namespace fp::redo {

void Inspector::run(Work& work, int64_t event) {
  const auto place = std::ranges::lower_bound(chosen_, event);
  if (place == chosen_.end() || *place != event) return work.run();
  progress_("Running shaders", place - chosen_.begin(), chosen_.size());
  watch::RunChecker checker(so_far_, event);
  work.call.watcher = &checker;
  work.run();
  result_.calls += std::exchange(last_, event) != event;
}

void Inspector::skipped(int64_t event, const std::string& why) {
  if (std::ranges::binary_search(chosen_, event)) result_.left_out.emplace(event, why);
}

CheckedShaders Inspector::result() && {
  result_.findings = so_far_.findings.sorted();
  return std::move(result_);
}

}  // namespace fp::redo

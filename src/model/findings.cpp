#include "model/findings.h"

#include <algorithm>
#include <utility>

namespace fp {

Finding* Findings::note(Finding finding) {
  if (!finding.at.chosen && !finding.earlier.chosen) return nullptr;
  const int64_t event = finding.last_event = finding.at.event;
  const std::tuple key(finding.kind, finding.certain, finding.resource, finding.shader,
                       finding.detail);
  const auto [known, is_new] = all_.try_emplace(key, std::move(finding));
  if (is_new) return &known->second;
  if (std::exchange(known->second.last_event, event) != event) ++known->second.count;
  return nullptr;
}

std::vector<Finding> Findings::sorted() const {
  std::vector<Finding> all;
  all.reserve(all_.size());
  for (const auto& [key, finding] : all_) all.push_back(finding);
  std::ranges::stable_sort(
      all, {}, [](const Finding& each) { return std::pair(!each.certain, each.at.event); });
  return all;
}

}  // namespace fp

#include "report/coverage_report.h"

#include <map>

#include "base/text.h"
#include "report/checkpoint_text.h"

namespace fp {
namespace {

constexpr size_t kMostListedWrites = 10;

Json writes_json(const std::vector<UncomparedWrite>& writes) {
  Json all = Json::array();
  for (const UncomparedWrite& write : writes) {
    all.push_back({{"event", write.event},
                   {"call", write.call},
                   {"resource", write.resource},
                   {"resource_name", write.resource_name},
                   {"reason", write.reason}});
  }
  return all;
}

}  // namespace

std::vector<std::string> uncompared_lines(const Coverage& coverage) {
  const std::span writes = coverage.uncompared;
  if (writes.empty()) return {};
  std::vector lines{text("{} of the frame {} not compared:", count_text(writes.size(), "write"),
                         writes.size() == 1 ? "was" : "were")};
  for (const UncomparedWrite& write : writes.first(std::min(writes.size(), kMostListedWrites))) {
    lines.push_back(text("  event {} ({}) to {}: {}", write.event, write.call,
                         resource_text(static_cast<ObjectId>(write.resource), write.resource_name),
                         write.reason));
  }
  if (writes.size() > kMostListedWrites)
    lines.push_back(text("  and {} more, which --json lists", writes.size() - kMostListedWrites));
  return lines;
}

std::vector<std::string> coverage_notes(const Coverage& coverage, uint64_t unchanged) {
  std::map<std::string, size_t> counts;
  for (const UncomparedWrite& write : coverage.incomparable) ++counts[write.reason];
  std::vector<std::string> kinds;
  kinds.reserve(counts.size());
  for (const auto& [what, count] : counts)
    kinds.push_back(text("{} ({})", what, count_text(count, "write")));

  std::vector<std::string> lines;
  if (!kinds.empty()) lines.push_back(text("These cannot be compared: {}.", joined(kinds, ", ")));
  if (unchanged > 0) {
    lines.push_back(text("In {} the live run left what was there before, which proves little.",
                         count_text(unchanged, "checkpoint")));
  }
  return lines;
}

std::string gaps_text(uint64_t gaps) {
  return text("The capture has {}; `frameproof info` lists them.", count_text(gaps, "gap"));
}

void add_coverage_json(const Coverage& coverage, Json& report) {
  report["uncompared"] = writes_json(coverage.uncompared);
  report["incomparable"] = writes_json(coverage.incomparable);
}

}  // namespace fp

#include "seal/lasting_gaps.h"

namespace fp {
namespace {

// A failed copy is tried again, and the replay has not hung.
constexpr std::array kLastingGaps{GapKind::OutputLimit, GapKind::Budget,      GapKind::WrongState,
                                  GapKind::Unsupported, GapKind::ForeignList, GapKind::UnmetWait,
                                  GapKind::Truncated,   GapKind::Fault};

}  // namespace

LastingGaps::LastingGaps(const FrameFile& original) {
  Statement row =
      original.prepare("SELECT event, kind, resource, reason FROM gaps ORDER BY event, id");
  while (row.step()) {
    for (const GapKind kind : kLastingGaps) {
      if (kind_name(kind) != row.string(1)) continue;
      gaps_.push_back({row.integer(0), {kind, 0, ObjectId(row.integer(2)), row.string(3)}});
    }
  }
}

void LastingGaps::add_planned(std::span<const Gap> gaps) {
  for (const Gap& gap : gaps) planned_.emplace(gap.kind, gap.reason);
}

std::vector<steps::Missed> LastingGaps::take_up_to(int64_t event) {
  std::vector<steps::Missed> taken;
  for (; !gaps_.empty() && gaps_.front().first <= event; gaps_.pop_front()) {
    const Gap& gap = gaps_.front().second;
    if (!planned_.contains({gap.kind, gap.reason})) taken.push_back({gap});
  }
  return taken;
}

}  // namespace fp

#include "seal/write_history.h"

#include "base/text.h"
#include "model/range_set.h"
#include "store/resource_names.h"

namespace fp {

void WriteHistory::add_write(int64_t event, const Region& region) {
  history_.push_back({event, Happening::Written, region});
}

void WriteHistory::add_stored(int64_t event, CopyKind kind, const Region& region) {
  // Nothing can read what a discard leaves, and a checkpoint that was lost has a gap.
  const bool settles = is_checkpoint(kind) || kind == CopyKind::Undefined;
  history_.push_back({event, settles ? Happening::Settled : Happening::Replaced, region});
}

void WriteHistory::add_gap(int64_t event, const Gap& gap) {
  const bool hides_a_write = gap.resource != ObjectId::None || gap.kind == GapKind::WrongState;
  if (hides_a_write && gap.kind != GapKind::Undefined)
    uncompared_[{event, gap.resource}] = gap.reason;
}

void WriteHistory::add_incomparable(int64_t event, ObjectId resource, std::string_view what) {
  incomparable_[{event, resource}] = what;
}

Coverage WriteHistory::finish(const FrameFile& file) {
  walk_back();
  Statement gaps = file.prepare("SELECT event, ifnull(resource, 0) FROM gaps");
  while (gaps.step()) uncompared_.erase({gaps.integer(0), gaps.number<ObjectId>(1)});
  return {.uncompared = named(file, uncompared_), .incomparable = named(file, incomparable_)};
}

void WriteHistory::walk_back() {
  std::ranges::stable_sort(
      history_, {}, [](const RegionEvent& each) { return std::pair(each.event, each.what); });
  std::map<std::pair<ObjectId, uint32_t>, RangeSet> settled_later;
  for (const auto& [event, what, region] : history_ | std::views::reverse) {
    RangeSet& settled = settled_later[{region.resource, region.subresource}];
    const Range range{region.first, region.first + region.count};
    if (what == Happening::Settled) {
      settled.add(range);
    } else if (what == Happening::Replaced) {
      settled.remove(range);
    } else if (!settled.missing(range).empty()) {
      uncompared_[{event, region.resource}] = "no checkpoint holds it";
    }
  }
}

std::vector<UncomparedWrite> WriteHistory::named(const FrameFile& file, const Reasons& reasons) {
  Statement names = file.prepare(
      text("SELECT (SELECT call FROM events WHERE id = ?1), {}", resource_name_sql("?2", "?1")));
  std::vector<UncomparedWrite> all;
  for (const auto& [key, reason] : reasons) {
    names.with(key.first, key.second).step();
    all.push_back({.event = key.first,
                   .call = names.string(0),
                   .resource = static_cast<int64_t>(key.second),
                   .resource_name = names.string(1),
                   .reason = reason});
  }
  return all;
}

}  // namespace fp

#include "seal/stall_table.h"

#include <algorithm>

#include "base/error.h"
#include "model/stall_report.h"

namespace fp {

StallTable::StallTable(FrameWriter& file, FindEvents find_events)
    : file_(file),
      find_events_(find_events),
      record_(file.prepare("SELECT data, blob FROM records WHERE id = ? AND kind = ?")),
      call_(file.prepare("SELECT call FROM events WHERE id = ?")),
      insert_(file.prepare("INSERT INTO stalls VALUES (?, ?, nullif(?, 0), nullif(?, 0), ?)")) {}

void StallTable::add_work(ObjectId queue, int64_t body, int64_t first_event) {
  work_.push_back({queue, body, first_event});
}

void StallTable::add(const steps::Stall& stall) {
  if (stall.cause.empty()) return stalls_.clear();
  if (stall.work >= work_.size()) bad_input("the spool is damaged: a stall names no work");
  stalls_.push_back(stall);
}

std::vector<std::string> StallTable::finish(CopyTables& gaps) {
  const auto named = [&](int64_t event) {
    return call_.with(event).step() ? NamedEvent{event, call_.string(0)} : NamedEvent{};
  };
  if (!stalls_.empty()) file_.end_long_tables();
  std::vector<std::string> reports;
  for (const steps::Stall& stall : stalls_) {
    const Work& work = work_[stall.work];
    auto [last, first] = events_around(work, stall.finished);
    for (size_t i = stall.work; last == 0 && i-- > 0;) {
      if (work_[i].queue == work.queue) last = events_around(work_[i], UINT32_MAX).last_finished;
    }
    insert_.run(work.queue, stall.cause, last, first, stall.detail);
    gaps.add({GapKind::Hang, 0, ObjectId::None, stall.cause},
             first ? std::optional(first) : std::nullopt);
    reports.push_back(stall_report(stall.cause, named(last), named(first), stall.detail));
  }
  return reports;
}

StallTable::Events StallTable::events_around(const Work& work, uint32_t finished) {
  if (!record_.with(work.body, std::to_underlying(steps::Kind::Submission)).step()) {
    return finished > 0 ? Events{work.first_event, 0} : Events{0, work.first_event};
  }
  const std::optional<Hash> blob = hash_from_hex(record_.string(1));
  const Bytes large = blob ? file_.blob(*blob).value_or(Bytes{}) : Bytes{};
  return find_events_(blob ? ByteView(large) : record_.bytes(0), work.first_event, finished);
}

}  // namespace fp

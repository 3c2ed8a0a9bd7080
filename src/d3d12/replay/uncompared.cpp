#include "d3d12/replay/uncompared.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "d3d12/recording/recorded_objects.h"
#include "d3d12/recording/recording.h"
#include "d3d12/timeline/planner.h"
#include "d3d12/timeline/running_gpu.h"
#include "inspect/resource_names.h"

namespace fp {
namespace {

// Plans a stored submission again, with no filter and no limit. The checkpoints of that plan are
// the frame's writes.
class Replanning : private RunningGpu {
 public:
  Replanning(Recording& recording, const records::Submission& stored)
      : recording_(recording), stored_(stored) {}

  Planned plan(RecordedObjects& objects, EndedQueries& queries) {
    api::Arena arena;
    api::Translator untranslated;
    std::vector<DecodedList> lists;
    for (const records::List& list : stored_.lists)
      lists.push_back({decode_tape(list.calls, arena, untranslated)});
    const CaptureSettings settings{.budget = UINT64_MAX, .output_limit = UINT64_MAX};
    std::vector<std::string> markers;
    run(plan_submission({.queue_type = objects.queue_type(stored_.queue),
                         .lists = lists,
                         .settings = settings,
                         .gpu = this,
                         .ended_queries = &queries},
                        objects, markers));
    return std::move(whole_);
  }

 private:
  void run(Planned part) override {
    whole_.plan.append(std::move(part.plan));
    std::ranges::copy(part.incomparable, std::back_inserter(whole_.incomparable));
  }

  std::expected<Bytes, std::string> read(Copy& wanted) override {
    for (const Copy& copy :
         std::ranges::equal_range(stored_.plan.records, wanted.reader, {}, &Copy::reader)) {
      if (copy.region != wanted.region) continue;
      if (std::optional<Bytes> bytes = recording_.contents(copy.id)) return std::move(*bytes);
    }
    return std::unexpected("they were not copied");
  }

  std::optional<std::string> bring_structure(uint64_t) override { return std::nullopt; }
  void makes_structure(uint64_t) override {}

  Recording& recording_;
  const records::Submission& stored_;
  Planned whole_;
};

// What happens to a region, in the order that these take at one event.
enum class Happening : uint8_t { Written, Settled, Replaced };

struct RegionEvent {
  int64_t event = 0;
  Happening what{};
  Region region;
};

class WriteAudit {
 public:
  explicit WriteAudit(const FrameFile& file)
      : file_(file), recording_(file), objects_(recording_) {}

  Coverage run() {
    while (const std::optional<Step> step = recording_.next()) {
      objects_.follow(*step);
      step->visit([&](const auto& record) { see(record, *step); });
    }
    walk_back();
    Statement gaps = file_.prepare("SELECT event, ifnull(resource, 0) FROM gaps");
    while (gaps.step()) uncompared_.erase({gaps.integer(0), gaps.integer(1)});
    return {.uncompared = named(uncompared_), .incomparable = named(incomparable_)};
  }

 private:
  using Reasons = std::map<std::pair<int64_t, int64_t>, std::string>;  // By event and resource.

  static Reasons::key_type key_of(int64_t event, ObjectId resource) {
    return {event, static_cast<int64_t>(resource)};
  }

  std::vector<UncomparedWrite> named(const Reasons& reasons) const {
    Statement names = file_.prepare(
        text("SELECT (SELECT call FROM events WHERE id = ?1), {}", resource_name_sql("?2", "?1")));
    std::vector<UncomparedWrite> all;
    for (const auto& [key, reason] : reasons) {
      names.with(key.first, key.second).step();
      all.push_back({.event = key.first,
                     .call = names.string(0),
                     .resource = key.second,
                     .resource_name = names.string(1),
                     .reason = reason});
    }
    return all;
  }

  void see(const auto&, const Step&) {}
  void see(const records::Restart&, const Step&) { queries_.clear(); }

  void see(const records::Contents& record, const Step&) {
    for (const Copy& copy : record.plan.copies) see_stored(copy, last_event_);
  }

  void see(const records::Present& record, const Step& step) {
    last_event_ = step.events.at(0);
    for (const Copy& copy : record.plan.copies) see_stored(copy, last_event_);
  }

  void see(const records::Submission& record, const Step& step) {
    const auto event = [&](uint32_t call) {
      if (call >= step.events.size())
        bad_input("the capture is damaged: a plan names call {}", call);
      return step.events[call];
    };
    const Planned wanted = Replanning(recording_, record).plan(objects_, queries_);
    for (const Copy& copy : wanted.plan.copies) {
      if (is_write(copy)) history_.push_back({event(copy.after), Happening::Written, copy.region});
    }
    for (const Gap& gap : wanted.plan.gaps) {
      const bool hides_a_write = gap.resource != ObjectId::None || gap.kind == GapKind::WrongState;
      if (hides_a_write && gap.kind != GapKind::Undefined)
        uncompared_[key_of(event(gap.call), gap.resource)] = gap.reason;
    }
    for (const auto& [call, resource, what] : wanted.incomparable)
      incomparable_[key_of(event(call), resource)] = what;
    for (const Copy& copy : record.plan.copies) see_stored(copy, event(copy.after));
    if (!step.events.empty()) last_event_ = step.events.back();
  }

  bool is_write(const Copy& copy) {
    if (!is_checkpoint(copy.kind) || copy.kind == CopyKind::Input) return false;
    // What a rule adds is no work of the program's.
    if (std::to_underlying(copy.region.resource) >= kAddedIdBlock) return false;
    // The file does not say which of the textures in an unbounded range had lost their memory.
    const ResourceInfo& info = objects_.resource(copy.region.resource)->info;
    return !copy.inferred || is_buffer(info.desc) || info.heap == ObjectId::None;
  }

  void see_stored(const Copy& copy, int64_t event) {
    if (copy.kind == CopyKind::Predicate || copy.kind == CopyKind::Tile) return;
    // Nothing can read what a discard leaves, and a checkpoint that was lost has a gap.
    const bool settles = is_checkpoint(copy.kind) || copy.kind == CopyKind::Undefined;
    history_.push_back({event, settles ? Happening::Settled : Happening::Replaced, copy.region});
  }

  void walk_back() {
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
        uncompared_[key_of(event, region.resource)] = "no checkpoint holds it";
      }
    }
  }

  const FrameFile& file_;
  StoredRecording recording_;
  RecordedObjects objects_;
  EndedQueries queries_;
  int64_t last_event_ = 0;
  std::vector<RegionEvent> history_;
  Reasons uncompared_, incomparable_;
};

}  // namespace

Coverage coverage_of(const FrameFile& file) { return WriteAudit(file).run(); }

}  // namespace fp

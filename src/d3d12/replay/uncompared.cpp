#include "d3d12/replay/uncompared.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "d3d12/recording/recorded_objects.h"
#include "d3d12/recording/recording.h"
#include "d3d12/timeline/planner.h"
#include "d3d12/timeline/running_gpu.h"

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
  explicit WriteAudit(const FrameFile& file) : file_(file), recording_(file), objects_(recording_) {}

  std::vector<UncomparedWrite> run() {
    while (const std::optional<Step> step = recording_.next()) {
      objects_.follow(*step);
      step->visit([&](const auto& record) { see(record, *step); });
    }
    walk_back();
    Statement gaps = file_.prepare("SELECT event, resource FROM gaps WHERE resource IS NOT NULL");
    while (gaps.step()) found_.erase({gaps.integer(0), gaps.integer(1)});
    Statement call = file_.prepare("SELECT call FROM events WHERE id = ?");
    Statement name = file_.prepare("SELECT name FROM resources WHERE id = ?");
    std::vector<UncomparedWrite> all;
    for (UncomparedWrite& write : found_ | std::views::values) {
      if (call.with(write.event).step()) write.call = call.string(0);
      if (name.with(write.resource).step()) write.resource_name = name.string(0);
      all.push_back(std::move(write));
    }
    return all;
  }

 private:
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
      if (call >= step.events.size()) bad_input("the capture is damaged: a plan names call {}", call);
      return step.events[call];
    };
    const Planned wanted = Replanning(recording_, record).plan(objects_, queries_);
    for (const Copy& copy : wanted.plan.copies) {
      if (is_write(copy)) history_.push_back({event(copy.after), Happening::Written, copy.region});
    }
    for (const Gap& gap : wanted.plan.gaps) {
      if (gap.resource != ObjectId::None && gap.kind != GapKind::Undefined)
        add(event(gap.call), gap.resource, {.reason = gap.reason});
    }
    for (const auto& [call, resource, what] : wanted.incomparable)
      add(event(call), resource, {.reason = text("{} cannot be compared", what), .incomparable = true});
    for (const Copy& copy : record.plan.copies) see_stored(copy, event(copy.after));
    if (!step.events.empty()) last_event_ = step.events.back();
  }

  bool is_write(const Copy& copy) {
    if (!is_checkpoint(copy.kind) || copy.kind == CopyKind::Input) return false;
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
    std::ranges::stable_sort(history_, {}, [](const RegionEvent& each) {
      return std::pair(each.event, each.what);
    });
    std::map<std::pair<ObjectId, uint32_t>, RangeSet> settled_later;
    for (const auto& [event, what, region] : history_ | std::views::reverse) {
      RangeSet& settled = settled_later[{region.resource, region.subresource}];
      const Range range{region.first, region.first + region.count};
      if (what == Happening::Settled) {
        settled.add(range);
      } else if (what == Happening::Replaced) {
        settled.remove(range);
      } else if (!settled.missing(range).empty()) {
        add(event, region.resource, {.reason = "no checkpoint holds it"});
      }
    }
  }

  void add(int64_t event, ObjectId resource, UncomparedWrite write) {
    write.event = event;
    write.resource = static_cast<int64_t>(resource);
    found_.insert_or_assign({write.event, write.resource}, write);
  }

  const FrameFile& file_;
  StoredRecording recording_;
  RecordedObjects objects_;
  EndedQueries queries_;
  int64_t last_event_ = 0;
  std::vector<RegionEvent> history_;
  std::map<std::pair<int64_t, int64_t>, UncomparedWrite> found_;  // By event and resource.
};

}  // namespace

std::vector<UncomparedWrite> uncompared_writes(const FrameFile& file) {
  return WriteAudit(file).run();
}

}  // namespace fp

#include "d3d12/replay/uncompared.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "base/error.h"
#include "d3d12/interpret/subresources.h"
#include "d3d12/plan/planner.h"
#include "d3d12/stored/stored_objects.h"
#include "store/resource_names.h"

namespace fp {
namespace {

// Plans a stored submission again, with no filter and no limit. The checkpoints of that plan are
// the frame's writes.
Planned plan_again(StepSource& source, const steps::Submission& stored, StoredObjects& objects,
                   EndedQueries& queries) {
  const CaptureSettings settings{.budget = UINT64_MAX, .output_limit = UINT64_MAX};
  const auto read = [&](const Copy& wanted) {
    const uint64_t address =
        objects.resource(wanted.region.resource)->info.address + wanted.region.first;
    return kept_records(source, stored.plan, wanted.reader, objects)(address, wanted.region.count);
  };
  Planned planned = plan_submission({.queue_type = objects.queue_type(stored.queue),
                                     .lists = tapes_of(stored),
                                     .settings = settings,
                                     .follows_inputs = true,
                                     .ended_queries = std::move(queries)},
                                    objects, read);
  swap_states(planned.states, objects);
  queries = std::move(planned.ended_queries);
  return planned;
}

// What happens to a region, in the order that these take at one event.
enum class Happening : uint8_t { Written, Settled, Replaced };

struct RegionEvent {
  int64_t event = 0;
  Happening what{};
  Region region;
};

class WriteAudit {
 public:
  explicit WriteAudit(const FrameFile& file) : file_(file), source_(file), objects_(source_) {}

  Coverage run() {
    while (const std::optional<Step> step = source_.next()) {
      objects_.follow(*step);
      step->visit([&](const auto& body) { see(body, *step); });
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
  void see(const steps::Restart&, const Step&) { queries_.clear(); }

  void see(const steps::Contents& body, const Step&) {
    for (const Copy& copy : body.plan.copies) see_stored(copy, last_event_);
  }

  void see(const steps::Present& body, const Step& step) {
    last_event_ = step.events.at(0);
    for (const Copy& copy : body.plan.copies) see_stored(copy, last_event_);
  }

  void see(const steps::Submission& body, const Step& step) {
    const auto event = [&](uint32_t call) {
      if (call >= step.events.size())
        bad_input("the capture is damaged: a plan names call {}", call);
      return step.events[call];
    };
    const Planned wanted = plan_again(source_, body, objects_, queries_);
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
    for (const Copy& copy : body.plan.copies) see_stored(copy, event(copy.after));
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
  FileSteps source_;
  StoredObjects objects_;
  EndedQueries queries_;
  int64_t last_event_ = 0;
  std::vector<RegionEvent> history_;
  Reasons uncompared_, incomparable_;
};

}  // namespace

Coverage coverage_of(const FrameFile& file) { return WriteAudit(file).run(); }

}  // namespace fp

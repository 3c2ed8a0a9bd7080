#include "d3d12/plan/planner.h"

#include "base/text.h"
#include "d3d12/interpret/bound_accesses.h"
#include "d3d12/interpret/marker_text.h"
#include "d3d12/plan/capture_limit.h"
#include "d3d12/plan/copies.h"
#include "d3d12/plan/input_planning.h"
#include "d3d12/plan/output_planning.h"
#include "d3d12/plan/sifting.h"
#include "d3d12/plan/splits.h"
#include "d3d12/plan/target_planning.h"

namespace fp {

class Planner::Walk {
 public:
  Walk(PlanRequest request, Summary summary, Objects& objects, std::vector<std::string> markers)
      : at(std::move(request), objects, std::move(markers)),
        inputs(at, summary.reads_addresses),
        summary_(std::move(summary)),
        bound_(at.objects),
        outputs_(at),
        transfers_(at),
        targets_(at, transfers_) {
    if (summary_.has_enhanced_barriers) at.wanted.assign_no_states();
  }

  std::optional<Needs> add(const Action& action) {
    at.number = action.first_number();
    may_split_.resize(std::max<size_t>(may_split_.size(), at.number),
                      could_split_);  // Skipped calls.
    const bool may_run = at.request.follows_inputs && could_split_;
    if (may_run && inputs.has_unrun_writes() && summary_.reading_stretches.contains(at.number))
      return Needs{.part = part_so_far()};
    at.number = action.number;

    InputPlanning::Reading reading;
    if (action.addressed && !action.unsupported) reading = inputs.read(action, may_run);
    if (!reading.wanted.empty())
      return Needs{reading.must_run ? std::optional(part_so_far()) : std::nullopt,
                   std::move(reading.wanted)};

    const bool foreign = at.request.lists[action.list].foreign;
    if (action.starts_list) start_list(foreign);
    outputs_.see(action);
    bound_.see(action);
    at.states.apply(action);
    inputs.follow_scope(action);
    query_splits_.see(action);
    action.unsupported ? at.skip(action.unsupported) : step(action, reading.records, foreign);
    if (action.ends_list && foreign) {
      outputs_.end_runs();
      targets_.resume_copying();
    }

    could_split_ = may_split_after(action);
    may_split_.resize(action.number);
    may_split_.push_back(could_split_ && action.kind != ActionKind::Predicate);
    return std::nullopt;
  }

  std::optional<uint32_t> split_here() {
    if (may_split_.empty() || !may_split_.back()) return std::nullopt;
    return asked_splits_.emplace_back(may_split_.size() - 1);
  }

  Planned finish() {
    at.number = may_split_.size();
    targets_.place_targets();
    outputs_.end_runs();
    if (at.number > 0) at.wanted.resume(at.number - 1);
    transfers_.end_part();
    at.wanted.finish(at.result.plan, at.number);
    drop_needless_copies();
    at.result.plan.passes = at.passes.passes();
    Planned last = take_part(asked_splits_);
    at.states.decay();
    last.states = at.objects.take_changes();
    last.ended_queries = std::move(at.request.ended_queries);
    return last;
  }

  Planning at;
  InputPlanning inputs;

 private:
  bool may_split_after(const Action& action) const {
    return at.request.may_wait && at.request.queue_type != D3D12_COMMAND_LIST_TYPE_COPY &&
           !at.wanted.deferring() && action.scope.may_split(summary_.splits_queries);
  }

  Planned take_part(std::span<const uint32_t> splits) {
    keep_within(at.request.room, at.result.plan);
    split_for_budget(at.result.plan, at.request.settings.budget, may_split_, at.states.changes());
    add_splits(at.result.plan, splits, at.states.changes());
    std::ranges::stable_sort(at.result.plan.sifted, {}, &Copy::after);
    add_splits(at.result.plan, sift_places(at.result.plan.sifted), at.states.changes());
    add_splits(at.result.plan, query_splits_.needed(at.result.plan, may_split_),
               at.states.changes());
    const auto was_active = [&](const TrackedResource* resource) {
      return at.objects.original(resource->info.id).state.active;
    };
    for (auto& [id, use] : at.result.uses) {
      const TrackedResource& now = *at.objects.resource(id);
      // A clear goes unseen while no capture runs, so a target may have been in use all along.
      use.has_contents =
          was_active(&now) || at.states.inherits_contents(id) ||
          (now.state.active && std::ranges::none_of(at.objects.aliases(now), was_active));
      use.active = now.state.active;
      use.at_split = at.states.state_at_split(now);
    }
    return std::exchange(at.result, {});
  }

  // All before this call is to run, so that what it wrote can be read.
  Planned part_so_far() {
    if (at.passes.would_start()) {
      targets_.place_targets();
      at.passes.end_pass();
    }
    outputs_.end_runs();
    transfers_.end_part();
    at.wanted.finish(at.result.plan, at.number - 1);
    Planned part = take_part(std::array{at.number - 1});
    at.states.mark_split();
    inputs.all_has_run();
    has_run_ = true;
    return part;
  }

  // A predicate's value is kept only for the sake of other copies, and of splits.
  void drop_needless_copies() {
    std::vector<Copy>& copies = at.result.plan.copies;
    const auto reads_back = [](const Copy& copy) { return copy.kind != CopyKind::Predicate; };
    if (at.request.only_splits) std::erase_if(copies, reads_back);
    if (!has_run_ && asked_splits_.empty() && std::ranges::none_of(copies, reads_back))
      copies.clear();
  }

  void start_list(bool foreign) {
    at.passes.start_list();
    if (!foreign) return;
    at.gap(GapKind::ForeignList,
           "the list gave out an interface that is not recorded, so it is copied only at its end");
    outputs_.end_runs();
    targets_.stop_copying();
  }

  void step(const Action& action, const std::expected<CallRecords, std::string>& records,
            bool foreign) {
    const std::vector<Access>& named = action.named.all();
    if (action.runs_shaders() || action.has_records()) transfers_.end_runs();
    if (action.has_records()) inputs.want(action, records);
    at.note_replaced(action);
    note(named);
    switch (action.kind) {
      case ActionKind::Draw:
      case ActionKind::Dispatch:
      case ActionKind::ClearOutput:
      case ActionKind::Structure: return run(action, records ? &*records : nullptr);
      case ActionKind::State: return targets_.follow_state(action);
      case ActionKind::Barrier: return targets_.barriers(action);
      case ActionKind::BeginPass: return targets_.begin_render_pass(action);
      case ActionKind::EndPass: return targets_.end_render_pass(action, foreign);
      case ActionKind::Transfer: return transfers_.want(named);
      case ActionKind::Discard: return at.keep_contents(CopyKind::Undefined, named);
      case ActionKind::EndQuery:
        return at.request.ended_queries[action.queries.heap].add(action.queries.indices);
      case ActionKind::ResolveQueries: return transfers_.resolve_queries(action.queries, named);
      case ActionKind::Predicate: return want_predicate(named);
      case ActionKind::BeginMarker:
        return at.markers.push_back(marker_text(action.marker_metadata, action.marker_data));
      case ActionKind::EndMarker:
        return at.markers.resize(std::max<size_t>(at.markers.size(), 1) - 1);
      default: return;
    }
  }

  void run(const Action& action, const CallRecords* records) {
    if (action.scratch) {
      if (const auto place = at.objects.locate(action.scratch->StartAddress))
        at.result.scribbled.insert(place->buffer);
    }
    if (action.kind == ActionKind::Structure) inputs.keep_sizes(action.named.all());
    if (action.skipped) {
      note(bound_.of(*action.skipped).accesses);
      at.passes.add_draws(action.skipped->count);
    }
    const BoundAccesses::Reached nothing;
    const BoundAccesses::Reached& reached =
        action.addressed && !records ? nothing : bound_.of(action, records);
    if (reached.lost_addresses > 0) {
      at.gap(GapKind::Unsupported, text("{} of the addresses in the call's records lie in no "
                                        "buffer, and are replayed as null",
                                        reached.lost_addresses));
    }
    note(reached.accesses);
    if (action.kind == ActionKind::Draw) targets_.draw_to_targets(action);
    if (reached.has_stray_table)
      at.gap(GapKind::WrongState, "its shader writes through a table that lies in no bound heap");
    outputs_.want(action.kind == ActionKind::ClearOutput ? action.named.all() : reached.accesses,
                  may_split_after(action));
  }

  void note(const std::vector<Access>& accesses) {
    at.note(accesses);
    inputs.note_writes(accesses);
  }

  void want_predicate(const std::vector<Access>& named) {
    if (named.empty() || at.wanted.deferring()) return;
    if (const auto copy = copy_of_predicate(named[0], at.request.queue_type))
      at.wanted.add(copy, at.number);
  }

  Summary summary_;
  BoundAccesses bound_;
  OutputPlanning outputs_;
  TransferPlanning transfers_;
  TargetPlanning targets_;
  QuerySplits query_splits_;
  bool has_run_ = false;
  bool could_split_ = false;  // After the latest call.
  std::vector<bool> may_split_;
  std::vector<uint32_t> asked_splits_;
};

Planner::Planner(PlanRequest request, Summary summary, Objects& objects,
                 std::vector<std::string> markers)
    : walk_(std::make_unique<Walk>(std::move(request), std::move(summary), objects,
                                   std::move(markers))) {}
Planner::~Planner() = default;

DraftObjects& Planner::objects() { return walk_->at.objects; }
std::optional<Planner::Needs> Planner::add(const Action& action) { return walk_->add(action); }
std::optional<uint32_t> Planner::split_here() { return walk_->split_here(); }
Planned Planner::finish() { return walk_->finish(); }

void Planner::give(const Copy& records, std::expected<Bytes, std::string> bytes) {
  walk_->inputs.give(records, std::move(bytes));
}

Planned plan_submission(const PlanRequest& request, Objects& objects, const KeptRecords& read) {
  Planner planner(request, summarise(request.lists, objects), objects, {});
  Planned all;
  const auto append = [&](Planned part) {
    all.plan.append(std::move(part.plan));
    part.plan = std::move(all.plan);
    std::ranges::copy(part.incomparable, std::back_inserter(all.incomparable));
    part.incomparable = std::move(all.incomparable);
    all = std::move(part);
  };
  interpret(request.lists, planner.objects(), [&](const Action& action) {
    while (std::optional<Planner::Needs> needs = planner.add(action)) {
      if (needs->part) append(std::move(*needs->part));
      for (const Copy& copy : needs->records) planner.give(copy, read(copy));
    }
  });
  append(planner.finish());
  return all;
}

}  // namespace fp

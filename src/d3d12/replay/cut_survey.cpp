#include "d3d12/replay/cut_survey.h"

#include "base/error.h"
#include "d3d12/interpret/bound_accesses.h"
#include "d3d12/interpret/needed_calls.h"
#include "d3d12/interpret/resource_states.h"
#include "d3d12/interpret/subresources.h"
#include "d3d12/plan/copies.h"
#include "d3d12/stored/stored_objects.h"

namespace fp::cutting {
namespace {

constexpr uint32_t kLargeTable = 256;

class WatchedObjects : public StoredObjects {
 public:
  using StoredObjects::StoredObjects;

  Descriptor descriptor(ObjectId heap, uint32_t index) override {
    const Descriptor found = StoredObjects::descriptor(heap, index);
    if (log && found.kind != DescriptorKind::Unwritten) log->push_back({heap, index, found});
    return found;
  }

  std::vector<steps::Slot>* log = nullptr;
};

class Surveyor {
 public:
  Surveyor(StepSource& source, const CutRequest& request, std::optional<Position> floor)
      : source_(source), request_(request), objects_(source), wanted_floor_(floor) {}

  SurveyedSteps run() {
    source_.rewind();
    for (; !done_; ++at_.step) {
      const std::optional<Step> step = source_.next();
      if (!step) {
        bad_input("event {} is no draw or dispatch of this capture; `frameproof draws` lists them",
                  request_.last);
      }
      objects_.follow(*step);
      step->visit([&](const auto& record) { see(record, *step); });
    }
    return std::move(result_);
  }

  // Set if the chosen call's predicate was read from a buffer that has changed since.
  std::optional<Position> earlier_floor;

 private:
  void see(const auto&, const Step&) {}
  void see(const steps::Restart&, const Step&) { (result_ = {}).start = at_.step + 1; }

  void see(const steps::Resource& resource, const Step&) {
    const ResourceInfo& info = resource.info;
    const bool placed_buffer = is_buffer(info.desc) && info.heap != ObjectId::None;
    result_.resources[info.id] = {.is_buffer = is_buffer(info.desc),
                                  .heap = placed_buffer ? info.heap : ObjectId::None,
                                  .heap_offset = placed_buffer ? info.heap_offset : 0,
                                  .depth = whole_subresource(info.id, info.desc, 0).count};
  }

  void see(const steps::Contents& contents, const Step&) {
    at_.index = 0;
    for (const Gap& gap : contents.plan.gaps) result_.gaps.push_back({at_, gap});
    for (const Copy& copy : contents.plan.copies) {
      add_copy(Work::Kind::Contents, copy);
      ++at_.index;
    }
  }

  void see(const steps::Submission& submission, const Step& step) {
    plan_ = &submission.plan;
    type_ = objects_.queue_type(submission.queue);
    states_.emplace(objects_, type_);
    bindings_.emplace(objects_);
    start_sharing();
    bool is_over = false;
    interpret(tapes_of(submission), objects_, [&](const Action& action) {
      // The checkpoints of a render pass stand at its end, and hold if no more work comes before
      // that.
      is_over |= done_ && is_gpu_work(action.kind) && action.kind != ActionKind::EndQuery &&
                 action.kind != ActionKind::EndPass;
      if (is_over) return;
      at_.index = action.number;
      if (!done_) see_call(action, static_cast<EventId>(step.events.at(action.number)));
      for (const Copy& copy : copies_here()) {
        if (is_checkpoint(copy.kind)) add_copy(Work::Kind::Checkpoint, copy);
      }
    });
    for (const Gap& gap : plan_->gaps) {
      // The others are about checkpoints, which the cut plans anew.
      const bool about_inputs =
          gap.resource == ObjectId::None || gap.kind == GapKind::SnapshotLimit;
      if (about_inputs && (!done_ || gap.call <= result_.last.index))
        result_.gaps.push_back({{at_.step, gap.call}, gap});
    }
    states_->decay();
  }

  void start_sharing() {
    shared_accesses_.emplace(objects_);
    shared_ = std::make_shared<std::vector<RegionUse>>();
  }

  std::span<const Copy> copies_here() const {
    return std::ranges::equal_range(plan_->copies, at_.index, {}, &Copy::after);
  }

  void add_copy(Work::Kind kind, const Copy& copy) {
    if (!objects_.resource(copy.region.resource)) return;
    result_.works.push_back(
        {.kind = kind, .position = at_, .copy = {copy.id, copy.kind, copy.region}});
    result_.copies[{is_checkpoint(copy.kind), copy.id}] = copy;
  }

  std::map<ObjectId, TrackedResource> live_resources() {
    std::map<ObjectId, TrackedResource> live;
    for (const auto& [id, info] : result_.resources) {
      if (const TrackedResource* resource = objects_.resource(id)) live[id] = *resource;
    }
    return live;
  }

  // Throws an Error for a call that was asked for and cannot be cut.
  bool is_chosen(const Action& action, EventId event, bool addressed) const {
    const auto refuse = [&](std::string_view why) { bad_input("event {} {}", event, why); };
    const std::string_view name = api::call_name(action.call.id);
    const bool is_end = event == request_.first || event == request_.last;
    const bool is_inside = action.kind == ActionKind::Draw && event > request_.first;
    const bool left_out = plan_->is_left_out(action.number);
    if (addressed && is_end && action.indirect && !action.indirect->traces)
      refuse(
          "finds addresses in buffers, and cannot be cut whole; choose one of its commands with "
          "--command");
    if (addressed && (is_end || is_inside))
      refuse(text(
          "({}) finds addresses in buffers or uses an acceleration structure, and cannot be cut",
          name));
    if (is_end && !action.runs_shaders())
      refuse(text("is {}, and only a draw or a dispatch can be cut; `frameproof draws` lists them",
                  name));
    if (is_end && left_out)
      refuse(text("({}) cannot be replayed, so it cannot be cut; see the capture's gaps", name));
    return is_end || (is_inside && !left_out);
  }

  void see_call(const Action& action, EventId event) {
    const bool addressed = std::ranges::binary_search(plan_->addressed, at_.index);
    Work work{.position = at_, .chosen = is_chosen(action, event, addressed)};
    if (addressed)
      work.why_not_kept = text("event {} ({}) is left out, since a cut cannot follow its addresses",
                               event, api::call_name(action.call.id));

    const Set<ObjectId>& predicate = action.state.predicate;
    if (!action.state.is_predicated() || predicate.by == action.number) predicate_changed_ = false;
    if (event == request_.first) result_.first = at_;
    if (!request_.with_dependencies && !result_.floor &&
        (event == request_.first || at_ == wanted_floor_)) {
      if (predicate_changed_ && event == request_.first) earlier_floor = {at_.step, predicate.by};
      set_floor();
    }
    states_->apply(action);
    if (!plan_->is_left_out(action.number)) add_work(action, std::move(work));
    if (event != request_.last) return;
    result_.last = at_;
    result_.at_end = live_resources();
    done_ = true;
  }

  void set_floor() {
    result_.floor = at_;
    result_.at_floor = live_resources();
    for (const auto& [id, resource] : result_.at_floor)
      result_.resources[id].can_fill = !has_fixed_state(resource);
    start_sharing();
  }

  void add_work(const Action& action, Work work) {
    const bool sets_state =
        action.kind == ActionKind::State || action.kind == ActionKind::Predicate;
    // What a discard or a query leaves is put back.
    const bool replaces = action.kind == ActionKind::Discard ||
                          action.kind == ActionKind::ResolveQueries ||
                          (action.whole && !action.state.is_predicated());
    for (const Access& access : accesses_of(action, work)) {
      if (access.is_structure()) continue;
      states_->use(access);
      const bool writes =
          access.use.writes && !(access.use.shader && !copy_of_output(access, type_));
      predicate_changed_ |= writes && access.region.resource == action.state.predicate.value;
      const bool is_shared = work.shared && access.use.shader && !access.use.writes;
      if (writes || sets_state || is_on_offer())
        (is_shared ? *shared_ : work.uses).push_back({access.region, writes, writes && replaces});
    }
    for (const AnyBarrier& each : action.barriers) {
      const auto* moves = std::get_if<Transition>(&each);
      predicate_changed_ |= moves && moves->resource == action.state.predicate.value;
    }
    for (const Copy& copy :
         action.kind == ActionKind::Barrier ? copies_here() : std::span<const Copy>()) {
      if (copy.kind == CopyKind::Undefined && objects_.resource(copy.region.resource))
        work.uses.push_back({.region = copy.region, .writes = true, .replaces = true});
    }
    if (!work.chosen && work.uses.empty()) return;
    if (is_on_offer() && action.kind != ActionKind::Predicate && action.kind != ActionKind::Barrier)
      std::ranges::copy(calls_needed(action, *bindings_), std::back_inserter(work.state));
    result_.works.push_back(std::move(work));
  }

  // Also notes the slots that it reaches.
  std::vector<Access> accesses_of(const Action& action, Work& work) {
    Accesses all = action.named;
    if (action.kind == ActionKind::Draw) all.add_targets(action.state.targets.value);
    if (action.kind == ActionKind::BeginPass)
      std::ranges::copy(action.scope.pass->targets, std::back_inserter(all.all()));
    if (!action.runs_shaders() && action.kind != ActionKind::ClearOutput)
      return std::move(all.all());

    std::expected<CallRecords, std::string> records = std::unexpected("");
    if (action.addressed)
      records = read_records(action, kept_records(source_, *plan_, action.number, objects_));
    if (action.addressed && !records)
      result_.gaps.push_back(
          {at_,
           {.kind = GapKind::Unsupported,
            .reason = "what a call wrote is not known, since the capture lacks its records"}});

    const auto is_large = [](const Binding& each) { return each.reach->count > kLargeTable; };
    const bool shares = !is_on_offer() || (action.runs_shaders() &&
                                           std::ranges::any_of(bindings_->of(action), is_large));
    if (is_on_offer())
      objects_.log = shares ? &result_.shared_slots[at_.step] : &result_.slots[at_];
    if (is_on_offer() && shares) work.shared = shared_;
    BoundAccesses own(objects_);
    std::ranges::copy(
        (shares ? *shared_accesses_ : own).of(action, records ? &*records : nullptr).accesses,
        std::back_inserter(all.all()));
    objects_.log = nullptr;
    return std::move(all.all());
  }

  bool is_on_offer() const { return request_.with_dependencies || result_.floor; }

  StepSource& source_;
  const CutRequest& request_;
  WatchedObjects objects_;
  std::optional<Position> wanted_floor_;
  SurveyedSteps result_;
  Position at_;
  bool done_ = false;

  // Of the submission.
  const Plan* plan_ = nullptr;
  D3D12_COMMAND_LIST_TYPE type_{};
  std::optional<StateTracker> states_;
  std::optional<Bindings> bindings_;
  std::optional<BoundAccesses> shared_accesses_;
  std::shared_ptr<std::vector<RegionUse>> shared_;
  bool predicate_changed_ = false;
};

}  // namespace

SurveyedSteps survey_for_cut(StepSource& source, const CutRequest& request) {
  Surveyor surveyor(source, request, std::nullopt);
  SurveyedSteps survey = surveyor.run();
  if (surveyor.earlier_floor) survey = Surveyor(source, request, surveyor.earlier_floor).run();
  if (request.first > request.last || survey.first.step != survey.last.step) {
    bad_input("events {} to {} are not draws of one submission", request.first, request.last);
  }
  return survey;
}

}  // namespace fp::cutting

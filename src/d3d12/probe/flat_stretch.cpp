#include "d3d12/probe/flat_stretch.h"

#include "base/error.h"
#include "d3d12/api/calls.h"
#include "d3d12/interpret/bound_accesses.h"
#include "d3d12/interpret/direct_calls.h"
#include "d3d12/interpret/resource_states.h"
#include "d3d12/probe/stretch_uses.h"
#include "d3d12/stored/live_records.h"

namespace fp::probe {
namespace {

std::vector<uint32_t> calls_in_effect(const ListState& state) {
  std::vector<uint32_t> calls;
  const auto add = [&](uint32_t call) {
    if (call != kNoCall && (calls.empty() || calls.back() != call)) calls.push_back(call);
  };
  for (const uint32_t call : {state.pipeline.by, state.heaps.by, state.indices.by}) add(call);
  for (const RootState* root : {&state.graphics, &state.compute}) {
    add(root->signature.by);
    // A table is lost with its heap.
    for (const RootArgument& each : root->arguments) {
      if (each.heaps_by == kNoCall || each.heaps_by == state.heaps.by) add(each.by);
    }
  }
  for (const auto& each : state.vertices) add(each.by);
  for (const auto& each : state.streams) add(each.by);
  for (const auto& each : state.fixed) add(each.by);
  std::ranges::sort(calls);
  calls.erase(std::ranges::unique(calls).begin(), calls.end());
  return calls;
}

bool changes_a_state(const AnyBarrier& barrier) {
  return !std::holds_alternative<UavBarrier>(barrier);
}

// Reads the program's actions, and interprets again the plain calls that it makes of them.
class Flattener {
 public:
  Flattener(Timeline& timeline, EventSpan events, const LiveBytes& live)
      : stretch_{.standing = timeline.seek(events.first)},
        source_(timeline.source()),
        objects_(timeline.objects()),
        step_(timeline.step(stretch_.standing.step)),
        submission_(unpacked<steps::Submission>(step_.bytes)),
        events_(events),
        live_(live),
        states_(objects_, D3D12_COMMAND_LIST_TYPE_DIRECT),
        uses_(stretch_),
        flat_(objects_),
        bound_(objects_) {}

  FlatStretch run() {
    objects_.use_queue(submission_.queue);
    stretch_.device = stretch_.standing.devices[submission_.queue];
    std::vector<TapedList> lists;
    for (steps::List& list : submission_.lists)
      lists.push_back({stretch_.storage.emplace_back(std::move(list.calls))});
    interpret(lists, objects_, [&](const Action& action) {
      event_ = step_.events.at(action.number);
      if (event_ <= events_.last) see(action);
    });
    uses_.finish();
    if (stretch_.uses_structures) stretch_.needs.builds = stretch_.standing.builds;
    for (const auto& [place, view] : objects_.seen_slots) {
      stretch_.slots.push_back({place.first, place.second, view});
      stretch_.objects.insert({place.first, view.resource, view.second});
    }
    return std::move(stretch_);
  }

 private:
  void see(const Action& action) {
    if (action.starts_list || action.call.as<api::list::ClearState>()) start_list();
    if (action.kind == ActionKind::Barrier) states_.apply(action);
    if (action.kind == ActionKind::Predicate) predicate_ = Predicate::of(action, event_);
    if (action.kind == ActionKind::State) return set_state(action);
    if (action.state.targets.by == action.number) setting_.reset();
    const std::vector<Bytes> resolves =
        action.ended_pass ? std::exchange(resolves_, {}) : std::vector<Bytes>();
    if (action.kind == ActionKind::BeginPass) resolves_ = resolves_of_pass(action);
    if (event_ < events_.first) return pass_over(action);

    if (std::ranges::any_of(action.barriers, changes_a_state)) bound_.emplace(objects_);
    for (const Bytes& call : resolves) add_work(action, feed(keep(call)));
    if (action.kind == ActionKind::BeginPass) {
      for (const Bytes& call : clears_of_pass(action)) add_work(action, feed(keep(call)));
    } else if (is_work(action.kind)) {
      const size_t works = stretch_.works.size();
      see_work(action);
      if (stretch_.works.size() == works) keep_what_it_writes(action);
    }
    put_back(action);
  }

  static bool is_work(ActionKind kind) {
    using enum ActionKind;
    return std::ranges::contains(
        std::array{Draw, Dispatch, Transfer, ClearOutput, Structure, Other}, kind);
  }

  void start_list() {
    flat_.start_list({});
    predicate_.reset();
    setting_.reset();
    rate_image_.clear();
  }

  void set_state(const Action& action) {
    const ListState& state = action.state;
    if (state.targets.by == action.number) return setting_.reset();
    if (std::ranges::contains(state.fixed, action.number, &Set<api::CallId>::by) || state.strip_cut)
      setting_.reset();
    if (action.call.as<api::list::RSSetShadingRateImage>()) rate_image_ = action.named.all();
    if (state.pipeline.by != action.number || state.pipeline.value.plain == ObjectId::None) {
      if (!action.call.as<api::list::Reset>() && !action.call.as<api::list::ClearState>())
        feed(action.encoded);
      return;
    }
    feed(keep(encoded_call(api::list::SetPipelineState{
        api::pointer_for<ID3D12PipelineState>(state.pipeline.value.plain)})));
  }

  void pass_over(const Action& action) {
    if (action.indirect) unset_after(*action.indirect);
    if (!is_work(action.kind)) return;
    const bool builds = action.kind == ActionKind::Structure;
    if (builds) add_build(stretch_.standing.builds, event_, joins_builds_);
    joins_builds_ = builds;
  }

  void see_work(const Action& action) {
    const Plan& plan = submission_.plan;
    if (plan.is_left_out(action.number)) {
      stretch_.needs.left_out.push_back(
          text("{} {} cannot be replayed", api::call_name(action.call.id), event_));
      return;
    }
    if (predicate_ && action.kind != ActionKind::Structure && predicate_->skips(live_)) return;
    std::expected<CallRecords, std::string> records = std::unexpected("");
    if (action.has_records()) records = live_records(action, event_, plan, source_, live_);
    if (action.indirect && !action.indirect->traces && records)
      return add_commands(action, *records);

    FlatWork& work =
        add_work(action, feed(action.encoded), action.addressed && records ? &*records : nullptr);
    work.addressed = std::ranges::binary_search(plan.addressed, action.number);
    std::ranges::copy(std::ranges::equal_range(plan.records, action.number, {}, &Copy::reader),
                      std::back_inserter(work.records));
  }

  // A call that does not run leaves its targets as they were, and they may still be asked for.
  void keep_what_it_writes(const Action& action) {
    Accesses all = action.named;
    std::ranges::copy(bound_->of(action, nullptr).accesses, std::back_inserter(all.all()));
    if (action.kind == ActionKind::Draw) all.add_targets(action.state.targets.value);
    std::erase_if(all.all(), [](const Access& each) { return !each.use.writes; });
    FlatWork unrun;
    uses_.add(all.all(), /*replaces=*/false, unrun);
  }

  void add_commands(const Action& action, const CallRecords& records) {
    uint32_t number = 0;
    for (const ByteView command : commands_in(records, *action.indirect)) {
      for (const Bytes& call : calls_of_command(*action.indirect, command, number)) {
        if (const Action& flat = feed(keep(call)); flat.runs_shaders())
          add_work(action, flat).command = number;
      }
      ++number;
    }
    unset_after(*action.indirect);
  }

  void unset_after(const CommandSignatureInfo& signature) {
    for (const Bytes& call : calls_of_command(signature, {}, 0)) feed(keep(call));
  }

  // What a query or a discard happened to leave in the live run.
  void put_back(const Action& action) {
    for (const Copy& copy :
         std::ranges::equal_range(submission_.plan.copies, action.number, {}, &Copy::after)) {
      TrackedResource* resource = objects_.resource(copy.region.resource);
      if (!resource || (copy.kind != CopyKind::Query && copy.kind != CopyKind::Undefined)) continue;
      FlatWork work{.event = event_, .put_back = copy};
      uses_.add(std::array{Access{resource, copy.region, writing(Role::Discard, {})}},
                /*replaces=*/true, work);
      stretch_.works.push_back(std::move(work));
    }
  }

  FlatWork& add_work(const Action& original, const Action& flat,
                     const CallRecords* records = nullptr) {
    const ListState& state = flat.state;
    FlatWork work{.event = event_,
                  .kind = flat.kind,
                  .call = stretch_.calls.back(),
                  .list = flat.list,
                  .number = flat.number,
                  .state = calls_in_effect(state),
                  .pipeline_call = state.pipeline.by,
                  .signature_call = state.graphics.signature.by,
                  .pipeline = state.pipeline.value.plain,
                  .signature = state.graphics.signature.value,
                  .counts = flat.counts};
    // A list goes on with the pipeline and the signatures of the work before.
    stretch_.objects.insert(
        {state.pipeline_id(objects_), work.signature, state.compute.signature.value});
    stretch_.objects.insert(state.heaps.value.begin(), state.heaps.value.end());
    stretch_.objects.insert(named_.ids.begin(), named_.ids.end());

    Accesses all = flat.named;
    std::ranges::copy(bound_->of(flat, records).accesses, std::back_inserter(all.all()));
    if (work.is_draw()) {
      all.add_targets(original.state.targets.value);
      std::ranges::copy(rate_image_, std::back_inserter(all.all()));
      if (!setting_) setting_ = setting_of(original.state);
      work.setting = setting_;
    }
    uses_.add(all.all(), flat.whole, work);
    return stretch_.works.emplace_back(std::move(work));
  }

  static std::shared_ptr<const DrawSetting> setting_of(const ListState& state) {
    return std::make_shared<DrawSetting>(
        DrawSetting{.targets = state.targets.value,
                    .viewports = state.viewports,
                    .scissors = state.scissors,
                    .topology = state.topology,
                    .stencil_references = {state.stencil_reference, state.back_stencil_reference},
                    .depth_bounds = state.depth_bounds,
                    .sets_strip_cut = state.strip_cut.has_value()});
  }

  ByteView keep(Bytes call) { return stretch_.storage.emplace_back(std::move(call)); }

  const Action& feed(ByteView encoded) {
    arena_.release();
    named_.ids.clear();
    for (ByteReader in(encoded); !in.done(); stretch_.calls.emplace_back())
      flat_.see(api::decode(in, arena_, named_));
    stretch_.calls.back() = encoded;
    return flat_.last();
  }

  struct Predicate {
    static std::optional<Predicate> of(const Action& action, uint64_t event) {
      if (action.named.all().empty()) return std::nullopt;
      return Predicate{.event = event,
                       .value = action.named.all()[0].region,
                       .skips_on_zero = action.call.as<api::list::SetPredication>()->Operation ==
                                        D3D12_PREDICATION_OP_EQUAL_ZERO};
    }

    bool skips(const LiveBytes& live) {
      if (!bytes) bytes = live(event, value);
      if (!bytes) unknowable("the capture lacks the value that SetPredication {} read", event);
      return (value_in<uint64_t>(*bytes) == 0) == skips_on_zero;
    }

    uint64_t event = 0;
    Region value;
    bool skips_on_zero = false;
    std::optional<Bytes> bytes;
  };

  FlatStretch stretch_;
  StepSource& source_;
  TimelineObjects& objects_;
  const Step& step_;
  steps::Submission submission_;
  EventSpan events_;
  const LiveBytes& live_;
  StateTracker states_;
  StretchUses uses_;
  Interpreter flat_;
  std::optional<BoundAccesses> bound_;
  api::CallArena arena_;
  NamedObjects named_;

  uint64_t event_ = 0;
  std::optional<Predicate> predicate_;
  std::shared_ptr<const DrawSetting> setting_;
  std::vector<Access> rate_image_;
  std::vector<Bytes> resolves_;  // Of the open render pass.
  bool joins_builds_ = false;
};

}  // namespace

FlatStretch flatten(Timeline& timeline, EventSpan events, const LiveBytes& live) {
  return Flattener(timeline, events, live).run();
}

}  // namespace fp::probe

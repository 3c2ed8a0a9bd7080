#include "vulkan/cut/cut_survey.h"

#include "base/error.h"
#include "vulkan/cut/needed_calls.h"
#include "vulkan/edit/reached.h"
#include "vulkan/interpret/interpreter.h"
#include "vulkan/stored/stored_objects.h"

namespace fp::vk::cutting {
namespace {

constexpr size_t kLongArray = 256;

// The cut starts with its render pass if nothing was drawn in that yet, so that the live run has
// all its inputs. It also does where transform feedback appends to what earlier draws wrote.
uint32_t floor_in(const Step& step, const CutRequest& request) {
  uint32_t floor = kNoCall, begin = kNoCall;
  bool has_worked = false;
  interpret(step.as<step::Submission>()->calls, no_objects(), [&](const Action& action) {
    const auto event = static_cast<EventId>(step.event_of(action.number));
    const uint32_t begun_by = action.pass() ? action.pass()->begun_by : kNoCall;
    if (std::exchange(begin, begun_by) != begun_by) has_worked = false;
    if (event == request.first) floor = action.pass() && !has_worked ? begin : action.number;
    if (event >= request.first && event <= request.last && action.state.scope.streams)
      floor = std::min(floor, begin);
    has_worked |= action.kind == ActionKind::Draw ||
                  (action.kind == ActionKind::EndPass && !action.state.scope.is_suspended);
  });
  return floor;
}

// A replay shows attachments only at the end of their render pass.
bool is_resolved_over(const RenderPass& pass) {
  const auto is_read = [&](uint32_t number) {
    return number != VK_ATTACHMENT_UNUSED &&
           (number == pass.now().depth || std::ranges::contains(pass.now().inputs, number));
  };
  return std::ranges::any_of(
      pass.subpasses | std::views::drop(pass.subpass + 1), [&](const Subpass& later) {
        return is_read(later.depth_resolve) || std::ranges::any_of(later.resolves, is_read);
      });
}

class Surveyor {
 public:
  Surveyor(StepSource& source, const CutRequest& request)
      : source_(source), request_(request), objects_(source) {}

  SurveyedSteps run() {
    source_.rewind();
    for (; !has_last_; ++at_.step) {
      const std::optional<Step> step = source_.next();
      if (!step) {
        bad_input("event {} is no draw or dispatch of this capture; `frameproof draws` lists them",
                  request_.last);
      }
      objects_.follow(step->body);
      if (step->as<steps::Restart>()) (result_ = {}).start = at_.step + 1;
      if (const auto* created = step->as<step::Created>()) see_object(*objects_.find(created->id));
      if (step->plan()) see_plan(*step);
    }
    return std::move(result_);
  }

 private:
  void see_object(Object& object) {
    if (!object.is_buffer() && object.type != VK_OBJECT_TYPE_IMAGE) return;
    const bool is_placed = object.is_buffer() && object.place.memory;
    result_.objects[object.id] = object.shared_from_this();
    result_.resources[object.id] = {
        .is_buffer = object.is_buffer(),
        .heap = is_placed ? object.place.memory->id : ObjectId::None,
        .heap_offset = is_placed ? object.place.offset : 0,
        .depth = object.is_buffer() ? 1 : whole_subresource(object, 0).count,
        .can_fill = true};
  }

  void see_plan(const Step& step) {
    plan_ = step.plan();
    copies_ = plan_->copies;
    at_.index = 0;
    step.as<step::Submission>() ? see_submission(step) : add_copies({UINT32_MAX, true});
    for (const Gap& gap : plan_->gaps) {
      // The others are about checkpoints, which the cut plans anew.
      const bool about_inputs =
          gap.kind == GapKind::SnapshotLimit ||
          (gap.resource == ObjectId::None && gap.kind != GapKind::CaptureLimit);
      if (about_inputs && (!has_last_ || gap.call <= result_.last.index))
        result_.gaps.push_back({{at_.step, gap.call}, gap});
    }
  }

  void see_submission(const Step& step) {
    if (!request_.with_dependencies &&
        std::ranges::contains(step.events, static_cast<int64_t>(request_.first)))
      result_.floor = {at_.step, floor_in(step, request_)};
    needed_ = {};
    shared_ = std::make_shared<std::vector<RegionUse>>();
    shared_arrays_.clear();
    inputs_.clear();
    for (const Copy& copy : plan_->copies) {
      if (copy.kind == CopyKind::Input) inputs_.emplace(copy.owner, copy.region);
    }
    bool is_over = false;
    interpret(step.as<step::Submission>()->calls, objects_, [&](const Action& action) {
      if (is_over) return;
      result_.end = at_.index = action.number;
      needed_.see(action);
      add_copies({action.number});
      has_last_ ? see_later_call(action)
                : see_call(action, static_cast<EventId>(step.event_of(action.number)));
      add_copies({.call = action.number, .after = true}, action.kind == ActionKind::ResolveQueries);
      is_over = has_last_ && (!action.pass() || action.ends_pass);
    });
  }

  void add_copies(CopyPlace up_to, bool of_queries = false) {
    for (; !copies_.empty() && copies_[0].place <= up_to; copies_ = copies_.subspan(1)) {
      const Copy& copy = copies_[0];
      shape_of(objects_.resource(copy.region.resource), copy.region);
      if (copy.kind == CopyKind::Input || is_spoiled(copy.region)) continue;
      Work work{.kind = is_checkpoint(copy.kind) ? Work::Kind::Checkpoint : Work::Kind::Contents,
                .position = at_,
                .copy = {copy.id, copy.kind, copy.region}};
      if (of_queries && is_checkpoint(copy.kind)) {
        work.kind = Work::Kind::Contents;
        work.copy = {copy.id | kOfCheckpoint, CopyKind::Query, copy.region};
      }
      if (work.kind == Work::Kind::Contents) result_.contents[work.copy.id] = at_;
      result_.works.push_back(std::move(work));
    }
  }

  void see_call(const Action& action, EventId event) {
    const std::string_view name = api::call_name(action.call.id);
    const bool is_end = event == request_.first || event == request_.last;
    if (is_end && !action.runs_shaders()) {
      bad_input(
          "event {} is {}, and only a draw or a dispatch can be cut; `frameproof draws` lists them",
          event, name);
    }
    if (is_end && plan_->skips(action.number))
      bad_input("event {} ({}) cannot be replayed, so it cannot be cut; see the capture's gaps",
                event, name);
    if (event == request_.first) result_.first = at_;
    if (at_ == result_.floor && action.pass() && action.pass()->begun_by != action.number)
      reopen(*action.pass(), event);
    Work work{.position = at_,
              .chosen = is_end || (action.kind == ActionKind::Draw && event > request_.first)};
    if (action.kind == ActionKind::ResolveQueries)
      work.why_not_kept =
          text("event {} ({}) is left out, since a cut runs no queries", event, name);
    if (!plan_->skips(action.number)) add_work(action, std::move(work));
    if (event != request_.last) return;
    result_.last = at_;
    has_last_ = true;
    ends_streams_ = action.state.scope.streams;
  }

  void reopen(const RenderPass& pass, EventId event) {
    if (is_resolved_over(pass)) {
      bad_input(
          "event {} reads an attachment to which a later subpass resolves; cut it with "
          "--with-dependencies",
          event);
    }
    result_.reopened = {.begun_by = pass.begun_by,
                        .subpass = pass.subpass,
                        .object = pass.object ? pass.object->shared_from_this() : nullptr};
  }

  // The cut ends its render pass with the program's own calls, and leaves out the work between. The
  // live checkpoints of what that work reaches are of no use to it.
  void see_later_call(const Action& action) {
    const bool closes = action.kind == ActionKind::EndPass ||
                        (!action.state.scope.streams && std::exchange(ends_streams_, false));
    if (closes) add_work(action, {.position = at_, .chosen = true});
    bool spoils = !closes;
    const auto spoil = [&](const Access& access) {
      for (const Region& region : regions_of(access))
        spoiled_.emplace(region.resource, region.subresource);
    };
    if (spoils) return editing::for_each_write(action, objects_, spoil);
    // A resolve names its source and then its target. A counter follows from any draw.
    for (const Access& each : action.named) {
      if (!each.writes) spoils = is_spoiled(regions_of(each)[0]);
      if (each.writes && (each.role == Role::Stream ? !spoiled_.empty() : spoils)) spoil(each);
    }
  }

  bool is_spoiled(const Region& region) const {
    return spoiled_.contains({region.resource, region.subresource});
  }

  void add_work(const Action& action, Work work) {
    if (action.kind == ActionKind::Predicate) return;
    const auto add_to = [&](std::vector<RegionUse>& uses, const Access& access) {
      if (!result_.resources.contains(access.resource->id)) return;
      for (const Region& region : regions_of(access))
        uses.push_back({region, access.writes, access.writes && access.fills});
    };
    const editing::AccessTaker add = [&](const Access& access) { add_to(work.uses, access); };
    const bool is_on_offer = request_.with_dependencies || (result_.floor && at_ >= *result_.floor);
    if (!is_on_offer) editing::for_each_write(action, objects_, add);
    if (is_on_offer) editing::for_each_direct(action, objects_, add);
    if (is_on_offer && action.runs_shaders()) {
      for_each_bound(action, objects_, [&](const Bound& bound) {
        if (bound.descriptors.size() < kLongArray || !bound.is_inferred() ||
            bound.declared.written || takes_dynamic_offset(bound.binding->type) || !bound.set->set)
          return editing::for_each_element(bound, add);
        work.shared = shared_;
        if (shared_arrays_.emplace(bound.descriptors.data(), bound.descriptors.size()).second)
          editing::for_each_element(bound, [&](const Access& each) { add_to(*shared_, each); });
      });
      for (auto [each, end] = inputs_.equal_range(action.number); each != end; ++each) {
        shape_of(objects_.resource(each->second.resource), each->second);
        work.uses.push_back({each->second});
      }
    }
    const bool begins_streams = action.state.scope.streams && action.kind == ActionKind::Other;
    if (!work.chosen && work.uses.empty() && !begins_streams) return;
    // A call behind the chosen ones only ends what those are in, and must not bring later draws.
    if (is_on_offer && !has_last_) work.state = needed_.of(action);
    if (is_on_offer && action.pass() && !result_.reopened)
      work.state.push_back(action.pass()->begun_by);
    result_.works.push_back(std::move(work));
  }

  StepSource& source_;
  const CutRequest& request_;
  StoredObjects objects_;
  SurveyedSteps result_;
  Position at_;
  bool has_last_ = false;
  bool ends_streams_ = false;
  std::set<std::pair<ObjectId, uint32_t>> spoiled_;

  // Of the step at hand.
  const Plan* plan_ = nullptr;
  std::span<const Copy> copies_;            // Those that are still to come.
  std::multimap<uint32_t, Region> inputs_;  // By call.
  NeededCalls needed_;
  std::shared_ptr<std::vector<RegionUse>> shared_;
  std::set<std::pair<const Descriptor*, size_t>> shared_arrays_;
};

}  // namespace

SurveyedSteps survey_for_cut(StepSource& source, const CutRequest& request) {
  SurveyedSteps survey = Surveyor(source, request).run();
  if (request.first > request.last || survey.first.step != survey.last.step)
    bad_input("events {} to {} are not draws of one submission", request.first, request.last);
  return survey;
}

}  // namespace fp::vk::cutting

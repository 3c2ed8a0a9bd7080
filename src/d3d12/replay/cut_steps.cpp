#include "d3d12/replay/cut_steps.h"

#include <algorithm>

#include "d3d12/api/calls.h"
#include "d3d12/interpret/resource_states.h"
#include "d3d12/plan/copies.h"
#include "d3d12/plan/planner.h"
#include "d3d12/replay/cut_tapes.h"
#include "d3d12/stored/stored_objects.h"

namespace fp::cutting {
namespace {

class NamedObjects : public api::Translator {
 public:
  explicit NamedObjects(Objects& objects) : objects_(objects) {}

  void* object(ObjectId id) override {
    ids.insert(id);
    return api::pointer_for<void>(id);
  }
  uint64_t address(uint64_t address) override {
    if (const auto place = objects_.locate(address)) ids.insert(place->buffer);
    return address;
  }

  void add(const Descriptor& view) { ids.insert({view.resource, view.second}); }
  void add_call(ByteView encoded) {
    api::Arena arena;
    ByteReader in(encoded);
    api::decode(in, arena, *this);
  }

  void add_calls(const steps::Submission& submission) {
    const auto see = [&](const Action& action) {
      for (const Descriptor& view : action.views) add(view);
      ids.insert(action.state.pipeline_id(objects_));  // SetProgram does not name its state object.
    };
    interpret(tapes_of(submission), objects_, see, this);
  }

  std::set<ObjectId> ids;

 private:
  Objects& objects_;
};

struct Draft {
  Step step;
  ObjectId about = ObjectId::None;  // If set, the step stays only if that object does.
  uint32_t original = 0;
  std::vector<uint32_t> origins;  // Of a submission's calls.
};

class Writer {
 public:
  Writer(StepSource& source, const SurveyedSteps& survey, const Choice& choice, bool may_run)
      : source_(source),
        survey_(survey),
        choice_(choice),
        may_run_(may_run),
        objects_(source),
        named_(objects_),
        next_work_(survey.works.begin()) {}

  CutSteps run() {
    named_.ids = choice_.resources;
    source_.rewind();
    for (; at_ <= survey_.last.step; ++at_) {
      const Step step = source_.next().value();
      if (at_ < survey_.start) continue;
      objects_.follow(step);
      step.visit([&](const auto& body) { draft(body, step); });
    }
    drop_unnamed();

    for (const Work& work : survey_.works) {
      if (work.kind == Work::Kind::Call) final_writers_.see(work);
    }
    StoredObjects kept(source_);
    for (Draft& each : drafts_) {
      kept.follow(each.step);
      if (each.step.kind == steps::Kind::Submission) plan(each, kept);
      if (each.step.kind == steps::Kind::QueueCall) ++events_;
      result_.steps.push_back(std::move(each.step));
    }
    return std::move(result_);
  }

 private:
  void add(Step step, ObjectId about = ObjectId::None) {
    drafts_.push_back({std::move(step), about, at_});
  }

  void draft(const auto& body, const Step& step) {
    if constexpr (requires { body.id; }) add(step, body.id);
  }
  void draft(const steps::DescriptorHeap& heap, const Step& step) { add(step, heap.info.id); }
  void draft(const steps::Tiles& tiles, const Step& step) { add(step, tiles.resource); }
  void draft(const steps::Contents&, const Step&) { add_fills(); }

  void draft(const steps::Queue& queue, const Step& step) {
    devices_[queue.id] = queue.device;
    add(step, queue.id);
  }

  void draft(steps::Resource resource, const Step&) {
    if (const auto found = survey_.at_floor.find(resource.info.id); found != survey_.at_floor.end())
      resource.states = decayed(found->second).subresources;
    first_states_[resource.info.id] = {resource.info, {resource.states}};
    add(step_of(resource), resource.info.id);
  }

  void draft(const steps::QueueCall& call, const Step& step) {
    interpret_one(call.call, [&](const Action& action) {
      if (!survey_.floor && (action.kind == ActionKind::Signal || action.kind == ActionKind::Wait))
        add(step, call.queue);
    });
  }

  void draft(const steps::Submission& submission, const Step&) {
    if (survey_.floor && at_ != survey_.floor->step) return;
    KeptCalls kept = kept_calls(submission, at_, survey_, choice_);
    if (kept.lists.empty()) return;
    add_fills();
    add_slots(devices_[submission.queue]);
    queues_.insert(submission.queue);
    named_.ids.insert(submission.queue);

    // Until it is planned anew, the plan holds the contents that the original puts back.
    const steps::Submission shorter{submission.queue, std::move(kept.lists), submission.plan};
    named_.add_calls(shorter);
    add(step_of(shorter));
    drafts_.back().origins = std::move(kept.origins);
  }

  void add_slots(ObjectId device) {
    steps::Descriptors body{device};
    std::set<std::pair<ObjectId, uint32_t>> seen;
    const auto add_all = [&](const auto& lists, auto key) {
      const auto slots = lists.find(key);
      for (const steps::Slot& slot :
           slots == lists.end() ? std::span<const steps::Slot>() : slots->second) {
        if (!seen.emplace(slot.heap, slot.index).second) continue;
        body.slots.push_back(slot);
        named_.ids.insert(slot.heap);
        named_.add(slot.descriptor);
      }
    };
    bool shares = false;
    for (const Work& work : std::ranges::equal_range(
             survey_.works, at_, {}, [](const Work& each) { return each.position.step; })) {
      if (work.kind != Work::Kind::Call || !choice_.calls.contains(work.position)) continue;
      add_all(survey_.slots, work.position);
      shares |= work.shared != nullptr;
    }
    if (shares) add_all(survey_.shared_slots, at_);
    if (!body.slots.empty()) add(step_of(body));
  }

  void add_fills() {
    const auto fills = choice_.fills.find(at_);
    if (fills == choice_.fills.end()) return;
    steps::Contents body;
    for (const auto& [kind, region, source] : fills->second) {
      CutCopy fill{source.kind == ByteSource::Kind::Contents
                       ? survey_.copies.at({false, source.copy})
                       : Copy{.kind = kind},
                   source};
      fill.copy.region = region;
      if (survey_.floor && fill.copy.kind != CopyKind::CpuWrite) {
        const TrackedResource& resource = first_states_.at(fill.copy.region.resource);
        auto copy =
            copy_from(resource, fill.copy.region, resource.state, D3D12_COMMAND_LIST_TYPE_DIRECT);
        if (!copy) {
          body.plan.gaps.push_back(copy.error());
          continue;
        }
        copy->kind = fill.copy.kind;
        fill.copy = *copy;
      }
      body.plan.copies.push_back(numbered(fill));
    }
    add(step_of(body));
  }

  Copy numbered(CutCopy fill) {
    fill.copy.id = ++(is_checkpoint(fill.copy.kind) ? checkpoints_ : contents_);
    return result_.copies.emplace_back(std::move(fill)).copy;
  }

  // An object's step follows those of the objects that it is made from.
  void drop_unnamed() {
    const auto is_unnamed = [&](const Draft& each) {
      if (each.step.kind == steps::Kind::QueueCall && queues_.size() == 1) return true;
      return each.about != ObjectId::None && !named_.ids.contains(each.about);
    };
    for (auto each = drafts_.rbegin(); each != drafts_.rend(); ++each) {
      if (each->about == ObjectId::None || is_unnamed(*each)) continue;
      each->step.visit([&]<class Typed>(const Typed& body) {
        if constexpr (std::is_same_v<Typed, steps::Created>) {
          named_.add_call(body.call);
        } else if constexpr (std::is_same_v<Typed, steps::Resource>) {
          named_.ids.insert(body.info.heap);
        } else if constexpr (std::is_same_v<Typed, steps::Tiles>) {
          for (const auto& mapping : body.mappings) named_.ids.insert(mapping.memory.heap);
        }
      });
    }
    std::erase_if(drafts_, is_unnamed);
  }

  // The planner knows where copies can go in the shorter lists, and from which states.
  void plan(Draft& draft, StoredObjects& objects) {
    auto submission = unpacked<steps::Submission>(draft.step.bytes);
    const std::vector<TapedList> lists = tapes_of(submission);
    std::optional<uint32_t> first_chosen;
    ++events_;
    interpret(lists, no_objects(), [&](const Action& action) {
      const Position at{draft.original, draft.origins[action.number]};
      ++events_;
      if (at == survey_.first && !first_chosen) {
        first_chosen = action.number;
        result_.first_event = EventId{events_};
      }
      if (at == survey_.last && result_.last_event == EventId::None)
        result_.last_event = EventId{events_};
    });

    const CaptureSettings settings{.output_limit = UINT64_MAX};
    Planned planned =
        plan_submission({objects.queue_type(submission.queue), lists, settings}, objects);
    swap_states(planned.states, objects);
    Plan& plan = planned.plan;

    std::map<Version, uint64_t> contents;
    for (const Copy& copy : submission.plan.copies)
      contents[{{draft.original, copy.after}, copy.kind, copy.region}] = copy.id;

    std::vector<Copy> wanted = std::exchange(plan.copies, {});
    if (first_chosen) {
      for (const uint64_t id : choice_.inputs) {
        Copy input = survey_.copies.at({true, id});
        input.after = *first_chosen - 1;
        input.reader = *first_chosen;
        wanted.insert(std::ranges::upper_bound(wanted, input.after, {}, &Copy::after), input);
      }
    }
    for (const Copy& copy : wanted) {
      const Position at{draft.original, draft.origins[copy.after]};
      if (copy.kind == CopyKind::Predicate) {
        plan.copies.push_back(copy);
      } else if (is_checkpoint(copy.kind)) {
        if (const auto source = checkpoint_source(copy, at))
          plan.copies.push_back(numbered({copy, *source}));
      } else if (const auto found = contents.find({at, copy.kind, copy.region});
                 found != contents.end()) {
        plan.copies.push_back(numbered({copy, {ByteSource::Kind::Contents, found->second}}));
      }
    }
    for (Split& split : plan.splits) {
      split.copy = std::ranges::upper_bound(plan.copies, split.after, {}, &Copy::after) -
                   plan.copies.begin();
    }
    if (first_chosen) {
      for (const auto& [position, gap] : choice_.gaps)
        plan.gaps.push_back(
            {gap.kind, *first_chosen, gap.resource, "before the cut: " + gap.reason});
    }
    submission.plan = std::move(plan);
    draft.step = step_of(submission);
  }

  // Is asked in the order of the copies.
  std::optional<ByteSource> checkpoint_source(const Copy& copy, Position at) {
    if (copy.kind == CopyKind::Input) return ByteSource{ByteSource::Kind::Checkpoint, copy.id};
    for (; next_work_ != survey_.works.end() && next_work_->position <= at; ++next_work_) {
      if (next_work_->kind == Work::Kind::Call && choice_.calls.contains(next_work_->position))
        kept_writers_.see(*next_work_);
    }
    const Work* writer = kept_writers_.of(copy.region);
    if (!writer) return std::nullopt;
    const auto live = choice_.checkpoints.find({writer->position, copy.kind, copy.region});
    if (live != choice_.checkpoints.end())
      return ByteSource{ByteSource::Kind::Checkpoint, live->second};
    if (may_run_ && writer->chosen && writer == final_writers_.of(copy.region))
      return ByteSource{ByteSource::Kind::ReplayAfter};
    return std::nullopt;
  }

  StepSource& source_;
  const SurveyedSteps& survey_;
  const Choice& choice_;
  bool may_run_;
  StoredObjects objects_;
  NamedObjects named_;
  uint32_t at_ = 0;
  std::vector<Draft> drafts_;
  std::map<ObjectId, ObjectId> devices_;  // By queue.
  std::set<ObjectId> queues_;
  std::map<ObjectId, TrackedResource> first_states_;

  std::vector<Work>::const_iterator next_work_;
  LastWriters kept_writers_, final_writers_;
  uint64_t checkpoints_ = 0, contents_ = 0, events_ = 0;
  CutSteps result_;
};

}  // namespace

CutSteps cut_steps(StepSource& source, const SurveyedSteps& survey, const Choice& choice,
                   bool may_run) {
  return Writer(source, survey, choice, may_run).run();
}

}  // namespace fp::cutting

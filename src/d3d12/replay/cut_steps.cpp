#include "d3d12/replay/cut_steps.h"

#include <algorithm>

#include "d3d12/api/calls.h"
#include "d3d12/recording/recorded_objects.h"
#include "d3d12/replay/cut_tapes.h"
#include "d3d12/timeline/copies.h"
#include "d3d12/timeline/planner.h"
#include "d3d12/timeline/resource_states.h"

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
  void add_calls(ByteView encoded) {
    api::Arena arena;
    for (const api::Call& call : decode_tape(encoded, arena, *this)) {
      if (const auto* view = call.as<api::View>()) add(view->descriptor);
    }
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
  Writer(Recording& recording, const Survey& survey, const Choice& choice, bool may_run)
      : recording_(recording),
        survey_(survey),
        choice_(choice),
        may_run_(may_run),
        objects_(recording),
        named_(objects_),
        next_work_(survey.works.begin()) {}

  CutSteps run() {
    named_.ids = choice_.resources;
    recording_.rewind();
    for (; at_ <= survey_.last.step; ++at_) {
      const Step step = recording_.next().value();
      if (at_ < survey_.start) continue;
      objects_.follow(step);
      step.visit([&](const auto& record) { draft(record, step); });
    }
    drop_unnamed();

    for (const Work& work : survey_.works) {
      if (work.kind == Work::Kind::Call) final_writers_.see(work);
    }
    RecordedObjects kept(recording_);
    for (Draft& each : drafts_) {
      kept.follow(each.step);
      if (each.step.kind == records::Kind::Submission) plan(each, kept);
      if (each.step.kind == records::Kind::QueueCall) ++events_;
      result_.steps.push_back(std::move(each.step));
    }
    return std::move(result_);
  }

 private:
  void add(Step step, ObjectId about = ObjectId::None) {
    drafts_.push_back({std::move(step), about, at_});
  }

  void draft(const auto& record, const Step& step) {
    if constexpr (requires { record.id; }) add(step, record.id);
  }
  void draft(const records::DescriptorHeap& heap, const Step& step) { add(step, heap.info.id); }
  void draft(const records::Tiles& tiles, const Step& step) { add(step, tiles.resource); }
  void draft(const records::Contents&, const Step&) { add_fills(); }

  void draft(const records::Queue& queue, const Step& step) {
    devices_[queue.id] = queue.device;
    add(step, queue.id);
  }

  void draft(records::Resource resource, const Step&) {
    if (const auto found = survey_.at_floor.find(resource.info.id); found != survey_.at_floor.end())
      resource.states = decayed(found->second).subresources;
    first_states_[resource.info.id] = {resource.info, {resource.states}};
    add(step_of(resource), resource.info.id);
  }

  void draft(const records::QueueCall& call, const Step& step) {
    api::Arena arena;
    api::Translator untranslated;
    ByteReader in(call.call);
    const api::Call decoded = api::decode(in, arena, untranslated);
    if (!survey_.floor && (decoded.as<api::queue::Signal>() || decoded.as<api::queue::Wait>()))
      add(step, call.queue);
  }

  void draft(const records::Submission& submission, const Step&) {
    if (survey_.floor && at_ != survey_.floor->step) return;
    KeptCalls kept = kept_calls(submission, at_, survey_, choice_);
    if (kept.lists.empty()) return;
    add_fills();
    add_slots(devices_[submission.queue]);
    queues_.insert(submission.queue);
    named_.ids.insert(submission.queue);
    for (const records::List& list : kept.lists) named_.add_calls(list.calls);
    // Until it is planned anew, the plan holds the contents that the original puts back.
    add(step_of(records::Submission{submission.queue, std::move(kept.lists), submission.plan}));
    drafts_.back().origins = std::move(kept.origins);
  }

  void add_slots(ObjectId device) {
    const auto slots = choice_.slots.find(at_);
    if (slots == choice_.slots.end() || slots->second.empty()) return;
    records::Descriptors record{device};
    std::set<std::pair<ObjectId, uint32_t>> seen;
    for (const records::Slot& slot : slots->second) {
      if (!seen.emplace(slot.heap, slot.index).second) continue;
      record.slots.push_back(slot);
      named_.ids.insert(slot.heap);
      named_.add(slot.descriptor);
    }
    add(step_of(record));
  }

  void add_fills() {
    const auto fills = choice_.fills.find(at_);
    if (fills == choice_.fills.end()) return;
    records::Contents record;
    for (Fill fill : fills->second) {
      if (survey_.floor && fill.copy.kind != CopyKind::CpuWrite) {
        const TrackedResource& resource = first_states_.at(fill.copy.region.resource);
        auto copy =
            copy_from(resource, fill.copy.region, resource.state, D3D12_COMMAND_LIST_TYPE_DIRECT);
        if (!copy) {
          record.plan.gaps.push_back(copy.error());
          continue;
        }
        copy->kind = fill.copy.kind;
        fill.copy = *copy;
      }
      record.plan.copies.push_back(numbered(fill));
    }
    add(step_of(record));
  }

  Copy numbered(Fill fill) {
    fill.copy.id = ++(is_checkpoint(fill.copy.kind) ? checkpoints_ : contents_);
    return result_.copies.emplace_back(std::move(fill)).copy;
  }

  // An object's record follows those of the objects that it is made from.
  void drop_unnamed() {
    const auto is_unnamed = [&](const Draft& each) {
      if (each.step.kind == records::Kind::QueueCall && queues_.size() == 1) return true;
      return each.about != ObjectId::None && !named_.ids.contains(each.about);
    };
    for (auto each = drafts_.rbegin(); each != drafts_.rend(); ++each) {
      if (each->about == ObjectId::None || is_unnamed(*each)) continue;
      each->step.visit([&]<class Record>(const Record& record) {
        if constexpr (std::is_same_v<Record, records::Created>) {
          named_.add_calls(record.call);
        } else if constexpr (std::is_same_v<Record, records::Resource>) {
          named_.ids.insert(record.info.heap);
        } else if constexpr (std::is_same_v<Record, records::Tiles>) {
          for (const auto& mapping : record.mappings) named_.ids.insert(mapping.memory.heap);
        }
      });
    }
    std::erase_if(drafts_, is_unnamed);
  }

  // The planner knows where copies can go in the shorter lists, and from which states.
  void plan(Draft& draft, RecordedObjects& objects) {
    auto submission = unpacked<records::Submission>(draft.step.bytes);
    api::Arena arena;
    api::Translator untranslated;
    std::vector<DecodedList> lists;
    std::optional<uint32_t> first_chosen;
    uint32_t number = 0;
    ++events_;
    for (const records::List& list : submission.lists) {
      lists.push_back({decode_tape(list.calls, arena, untranslated)});
      for (const api::Call& call : lists.back().calls) {
        const Position at{draft.original, draft.origins[number]};
        if (!call.as<api::View>()) ++events_;
        if (at == survey_.first && !first_chosen) {
          first_chosen = number;
          result_.first_event = EventId{events_};
        }
        if (at == survey_.last && result_.last_event == EventId::None)
          result_.last_event = EventId{events_};
        ++number;
      }
    }

    const CaptureSettings settings{.output_limit = UINT64_MAX};
    std::vector<std::string> markers;
    Plan plan =
        plan_submission({objects.queue_type(submission.queue), lists, settings}, objects, markers)
            .plan;
    std::map<Version, uint64_t> contents;
    for (const Copy& copy : submission.plan.copies)
      contents[{{draft.original, copy.after}, copy.kind, copy.region}] = copy.id;

    std::vector<Copy> wanted = std::exchange(plan.copies, {});
    if (first_chosen) {
      for (Copy input : choice_.inputs) {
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
    for (Cut& cut : plan.cuts) {
      cut.copy =
          std::ranges::upper_bound(plan.copies, cut.after, {}, &Copy::after) - plan.copies.begin();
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
      return ByteSource{ByteSource::Kind::Checkpoint, live->second.id};
    if (may_run_ && writer->chosen && writer == final_writers_.of(copy.region))
      return ByteSource{ByteSource::Kind::ReplayAfter};
    return std::nullopt;
  }

  Recording& recording_;
  const Survey& survey_;
  const Choice& choice_;
  bool may_run_;
  RecordedObjects objects_;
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

CutSteps cut_steps(Recording& recording, const Survey& survey, const Choice& choice, bool may_run) {
  return Writer(recording, survey, choice, may_run).run();
}

}  // namespace fp::cutting

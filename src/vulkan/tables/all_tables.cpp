#include "vulkan/tables/all_tables.h"

#include "base/error.h"
#include "format/capture_settings.h"
#include "format/json_writer.h"
#include "vulkan/plan/stall.h"
#include "vulkan/stored/stored_objects.h"
#include "vulkan/tables/cleared_aspects.h"
#include "vulkan/tables/draw_tables.h"
#include "vulkan/tables/object_rows.h"

namespace fp::vk {
namespace {

EventCall event_call(const Action& action) {
  return {api::call_name(action.call.id),
          api::arguments_json(action.call.bytes, cleared_aspects(action)), action.kind,
          std::string(action.marker), action.is_setting};
}

EventCall submit_call(const step::Submission& submission) {
  JsonWriter out;
  const auto put_semaphores = [&](const char* key, std::span<const step::SemaphoreUse> uses) {
    out.key(key).open('[');
    for (const auto& [semaphore, value, stages] : uses) {
      out.open('{');
      out.key("semaphore").literal(text("{}", semaphore));
      out.key("value").literal(text("{}", value));
      out.key("stageMask").string(api::flags_text(api::constants_of<api::StageBits>(), stages));
      out.close('}');
    }
    out.close(']');
  };
  out.open('{');
  put_semaphores("pWaitSemaphoreInfos", submission.waits);
  out.key("pCommandBuffers").open('[');
  for (const ObjectId list : submission.lists) out.literal(text("{}", list));
  out.close(']');
  put_semaphores("pSignalSemaphoreInfos", submission.signals);
  out.close('}');
  return {"vkQueueSubmit", out.take()};
}

std::string_view type_of_queue(const Object* queue) {
  const uint32_t traits = queue ? queue->traits : 0;
  return traits & kDraws ? "direct" : traits & kComputes ? "compute" : "copy";
}

StallTable::Events events_around_stall(ByteView stored, int64_t first_event, uint32_t finished) {
  const AroundStall around(unpacked<step::Submission>(stored).calls, finished);
  const auto event_of = [&](const auto& call) { return call ? first_event + 1 + call->number : 0; };
  return {event_of(around.last_finished), event_of(around.first_unfinished)};
}

class VulkanTables : public StepTables {
 public:
  explicit VulkanTables(FrameWriter& file)
      : StepTables(file, disassembly_of, events_around_stall),
        objects_([&file](Hash hash) { return file.blob(hash).value_or(Bytes{}); }),
        rows_(file, shaders_),
        draws_(file, objects_) {}

 private:
  void see(const steps::Data& data) override {
    if (!data.checkpoint) return;
    blobs_[data.copy] = data.failure.empty() ? std::optional(data.blob) : std::nullopt;
    awaited_.erase(data.copy);
  }
  bool waits() const override { return !awaited_.empty(); }

  bool add_own(const StoredStep& step, bool may_wait) override {
    if (step.kind == std::to_underlying(steps::Kind::Shader)) {
      rows_.add(unpacked<steps::Shader>(step.bytes));
      return true;
    }
    const StepBody body = step_body(step.kind, step.bytes);
    awaited_.clear();
    if (const auto* submission = std::get_if<step::Submission>(&body); submission && may_wait) {
      for (const Copy& copy : submission->plan.copies) {
        if (copy.kind == CopyKind::Input && !blobs_.contains(copy.id)) awaited_.insert(copy.id);
      }
      if (waits()) return false;
    }
    objects_.follow(body);
    std::visit([&](const auto& typed) { take(typed); }, body);
    return true;
  }

  void take(const step::Layouts&) {}
  void take(const steps::Name&) {}
  void take(const steps::Destroyed&) {}
  void take(const steps::Restart&) {}
  void take(const step::Created& created) { rows_.add(*objects_.find(created.id)); }
  void take(const step::Descriptors& changes) { draws_.add(changes, next_event().event); }
  void take(const step::Contents& contents) { add_plan(contents.plan, next_event(), {}); }

  void take(const step::Submission& submission) {
    const ObjectId queue = submission.queue;
    add_work(queue);
    const EventPlace own = next_event();
    events_.begin_submission(queue, submit_call(submission));
    draws_.start_submission(submission.plan, copies_.passes() + 1, [&](uint64_t copy) {
      const auto found = blobs_.find(copy);
      return found != blobs_.end() && found->second ? file_.blob(*found->second) : std::nullopt;
    });
    std::vector<EventPlace> places;
    interpret(submission.calls, objects_, [&](const Action& action) {
      draws_.add(places.emplace_back(events_.add(queue, event_call(action))).event, action);
    });
    events_.end_submission(queue, type_of_queue(objects_.find(queue)), submission.lists.size());
    add_plan(submission.plan, own, places);
  }

  void take(const step::QueueCall& call) {
    add_work(call.queue);
    Interpreter interpreter(no_objects());
    ByteReader in(call.call);
    events_.add(call.queue, event_call(interpreter.next(in)));
  }

  void take(const step::Present& present) {
    add_work(present.queue);
    add_plan(present.plan, events_.add_present(present.queue, present.image), {});
  }

  void add_plan(const Plan& plan, EventPlace own, std::span<const EventPlace> places) {
    const auto place = [&](uint32_t call) {
      if (call != kNoCall && call >= places.size())
        bad_input("the spool is damaged: a plan names call {}", call);
      return call == kNoCall ? own : places[call];
    };
    const int64_t passes_before = copies_.passes();
    for (const Pass& pass : plan.passes)
      copies_.add_pass(place(pass.first), place(pass.last).event, pass.draws);
    for (const Gap& gap : plan.gaps) copies_.add(gap, place(gap.call).event);
    for (const Copy& copy : plan.copies) {
      CopyRow row = row_of(copy, objects_.resource(copy.region.resource));
      row.event = place(copy.owner).event;
      if (copy.pass) row.pass = passes_before + copy.pass;
      copies_.add(row);
    }
  }

  StoredObjects objects_;
  ObjectRows rows_;
  DrawTables draws_;
  std::unordered_map<uint64_t, std::optional<Hash>> blobs_;  // Of checkpoints.
  std::set<uint64_t> awaited_;
};

}  // namespace

const ApiTables kVulkanTables{.api = kVulkanApi,
                              .upgraded = [](uint32_t, steps::Kind, Bytes bytes) { return bytes; },
                              .make = [](FrameWriter& file) -> std::unique_ptr<StepTables> {
                                return std::make_unique<VulkanTables>(file);
                              }};

}  // namespace fp::vk

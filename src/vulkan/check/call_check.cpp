#include "vulkan/check/call_check.h"

#include "vulkan/check/descriptor_check.h"
#include "vulkan/check/hazard_check.h"
#include "vulkan/check/layout_check.h"
#include "vulkan/interpret/interpreter.h"
#include "vulkan/stored/stored_objects.h"

namespace fp::vk::checking {
namespace {

class CallWalk {
 public:
  CallWalk(StepSource& source, bool is_doubtful, const CheckFilter& filter, Findings& findings)
      : filter_(filter),
        findings_(findings),
        objects_(source),
        layouts_(findings, is_doubtful),
        hazards_(findings) {}

  void follow(const Step& step) {
    // Its memory may serve another buffer, once the CPU has waited.
    if (const auto* destroyed = step.as<steps::Destroyed>()) {
      Object* const gone = objects_.find(destroyed->id);
      if (gone && gone->is_buffer()) hazards_.forget(buffer_access(gone, 0, VK_WHOLE_SIZE, {}));
    }
    objects_.follow(step.body);
    if (step.as<steps::Restart>()) hazards_.restart();
    if (const auto* changed = step.as<step::Layouts>()) layouts_.forget(changed->image);
    if (const auto* present = step.as<step::Present>()) {
      layouts_.present(objects_.resource(present->image), site(step.event));
      hazards_.present(step.event);
    }
    if (const auto* submission = step.as<step::Submission>()) submit(*submission, step);
  }

  CheckedCalls result;

 private:
  EventSite site(int64_t event) const { return {event, !filter_.limits_events()}; }

  void submit(const step::Submission& submission, const Step& step) {
    const std::function site_of = [&](uint32_t call) { return site(step.event_of(call)); };
    hazards_.start_submission(submission, step.event);
    interpret(submission.calls, objects_, [&](const Action& action) {
      if (is_gpu_work(action.kind) && !submission.plan.skips(action.number))
        run({action, site_of(action.number), site_of});
    });
    hazards_.end_submission(submission, step.event + std::ssize(step.events) + 1);
  }

  void run(CheckedCall call) {
    const Action& action = call.action;
    std::vector<Touch> touches;
    add_touches(action, touches);
    if (action.runs_shaders() && !action.counts.is_zero()) {
      call.at.chosen = is_chosen(action);
      const bool is_whole = check_descriptors(call, objects_, findings_, touches);
      if (call.at.chosen) result.chosen.push_back(call.at.event);
      result.in_part += call.at.chosen && !is_whole;
    }
    layouts_.see(action, touches, call.at);
    hazards_.see(action, touches, call.at);
  }

  bool is_chosen(const Action& action) const {
    if (filter_.compute_only && action.kind == ActionKind::Draw) return false;
    const auto is_allowed = [&](const auto& shader) { return filter_.allows(shader->code->hash); };
    return filter_.shaders.empty() ||
           (action.pipeline() && std::ranges::any_of(action.pipeline()->shaders, is_allowed));
  }

  const CheckFilter& filter_;
  Findings& findings_;
  StoredObjects objects_;
  LayoutCheck layouts_;
  HazardCheck hazards_;
};

}  // namespace

CheckedCalls check_calls(const FrameFile& file, const CheckFilter& filter, Findings& findings) {
  const bool is_doubtful =
      file.prepare("SELECT 1 FROM gaps WHERE kind IN ('unmet_wait', 'fault')").step();
  FileSteps source(file);
  CallWalk walk(source, is_doubtful, filter, findings);
  while (const std::optional<Step> step = source.next()) walk.follow(*step);
  return std::move(walk.result);
}

}  // namespace fp::vk::checking

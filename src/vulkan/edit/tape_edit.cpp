#include "vulkan/edit/tape_edit.h"

#include "base/error.h"

namespace fp::vk::editing {

std::vector<uint32_t> TapeEdit::apply(Step& submission, const Objects& objects) const {
  auto& body = *submission.as<step::Submission>();
  auto [calls, causes, numbers, starts] = applied_to(body.calls);
  std::vector<int64_t> events;
  events.reserve(causes.size());
  for (const uint32_t cause : causes) events.push_back(submission.event_of(cause));
  body.calls = std::move(calls);
  submission.events = std::move(events);

  const auto renumber = [](std::span<const uint32_t> to, uint32_t& call) {
    if (call == kNoCall) return;
    if (call >= to.size()) bad_input("the capture is damaged: a plan names call {}", call);
    call = to[call];
  };
  Plan& plan = body.plan;
  for (Copy& copy : plan.copies) {
    // An inserted call may read a buffer. An image gets its contents only as its pass begins.
    const bool goes_first = !copy.place.after && !is_checkpoint(copy.kind) &&
                            objects.resource(copy.region.resource).is_buffer();
    renumber(goes_first ? starts : numbers, copy.place.call);
    renumber(numbers, copy.owner);
  }
  std::ranges::stable_sort(plan.copies, {}, &Copy::place);
  for (Pass& pass : plan.passes) {
    renumber(numbers, pass.first);
    renumber(numbers, pass.last);
  }
  for (Gap& gap : plan.gaps) renumber(numbers, gap.call);
  for (uint32_t& call : plan.skipped) renumber(numbers, call);
  return numbers;
}

}  // namespace fp::vk::editing

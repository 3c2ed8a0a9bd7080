#include "vulkan/edit/tape_edit.h"

#include "base/error.h"

namespace fp::vk::editing {

std::vector<uint32_t> TapeEdit::apply(Step& submission, const Objects& objects) const {
  auto& body = *submission.as<step::Submission>();
  ByteWriter out;
  std::vector<int64_t> events;
  std::vector<uint32_t> numbers, starts;
  api::Arena arena;
  api::Translator plain;
  const Change none;
  for (ByteReader in(body.calls); !in.done(); arena.release()) {
    const ByteView own = api::decode(in, arena, plain).bytes;
    const int64_t event = submission.event_of(numbers.size());
    const auto found = changes_.find(numbers.size());
    const Change& change = found == changes_.end() ? none : found->second;
    const auto put = [&](ByteView call) {
      out.put_bytes(call);
      events.push_back(event);
    };
    starts.push_back(events.size());
    std::ranges::for_each(change.before, put);
    numbers.push_back(events.size());
    put(change.itself.empty() ? own : change.itself);
    std::ranges::for_each(change.after, put);
  }
  body.calls = out.copy();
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

#include "vulkan/check/hazard_check.h"

#include "base/text.h"

namespace fp::vk::checking {
namespace {

// So that a wide view costs little, only the lowest few uses within it are looked at.
constexpr int kMostConflicts = 32;

bool lies_within(Range inner, Range outer) {
  return outer.first <= inner.first && inner.end <= outer.end;
}

std::string_view verb_of(const Touch& touch) { return touch.access.writes ? "writes" : "reads"; }

}  // namespace

void HazardCheck::start_submission(const step::Submission& submission, int64_t event) {
  queue_ = submission.queue;
  submission_ = event;
  for (const step::SemaphoreUse& each : submission.waits)
    clocks_.wait(queue_, each.semaphore, each.value);
}

void HazardCheck::end_submission(const step::Submission& submission, int64_t next_event) {
  for (const step::SemaphoreUse& each : submission.signals)
    clocks_.signal(queue_, each.semaphore, each.value, next_event);
}

void HazardCheck::forget(const Access& part) {
  for (const auto& [owner, range] : spans_of(part)) {
    const auto found = histories_.find(owner);
    if (found == histories_.end()) continue;
    found->second.reads.erase(range);
    found->second.writes.erase(range);
  }
}

void HazardCheck::see(const Action& action, std::span<const Touch> touches, EventSite at) {
  Dependencies& dependencies = dependencies_[queue_];
  dependencies.add_before(action, at.event);
  for (const Barrier& each : action.barriers) {
    if (each.discards()) forget(each.what);
  }
  if (action.pass() && action.pass()->begun_by == action.number) ++passes_;
  std::vector<UsePtr> uses;
  for (const Touch& touch : touches) {
    for (const Span& span : spans_of(touch.access)) {
      const Use& now =
          *uses.emplace_back(std::make_shared<Use>(Use{.touch = touch,
                                                       .span = span,
                                                       .at = at,
                                                       .queue = queue_,
                                                       .submission = submission_,
                                                       .pass = action.pass() ? passes_ : 0,
                                                       .reach = dependencies.start()}));
      const auto has_fault = [&](const RangeMap<UsePtr>& past) {
        return std::ranges::any_of(past.overlapping(span.range) | std::views::take(kMostConflicts),
                                   [&](const auto& run) { return check(*run.value, now); });
      };
      const History& history = histories_[span.owner];
      if (!has_fault(history.writes) && touch.access.writes) has_fault(history.reads);
    }
  }
  for (const UsePtr& each : uses) {
    History& history = histories_[each->span.owner];
    if (each->touch.access.writes) history.reads.erase(each->span.range);
    (each->touch.access.writes ? history.writes : history.reads).set(each->span.range, each);
  }
  dependencies.add_after(action);
}

// What is in order with no barrier, and what correct programs do all the time.
bool HazardCheck::is_harmless(const Use& past, const Use& now) const {
  const Touch &one = past.touch, &other = now.touch;
  const auto both = [&](auto holds) { return holds(one) && holds(other); };
  if (past.pass == now.pass && both([](const Touch& each) { return each.of_attachment; }))
    return true;
  if (both([](const Touch& each) { return each.access.role == Role::Stream; })) return true;
  // Rectangles of an atlas, and ranges of a buffer that holds the geometry of many draws.
  if (both([](const Touch& each) {
        return each.stages == VK_PIPELINE_STAGE_2_TRANSFER_BIT && !each.exact;
      }))
    return true;
  const auto starts_apart = [](const Use& reader, const Use& writer) {
    const uint64_t first = reader.span.range.first;
    return reader.touch.stages == VK_PIPELINE_STAGE_2_VERTEX_INPUT_BIT && !reader.touch.exact &&
           !lies_within({first, first + 1}, writer.span.range);
  };
  if (starts_apart(past, now) || starts_apart(now, past)) return true;
  // The CPU waits for a fence before it lets a queue use memory again, between frames, and often
  // for an upload.
  return past.queue == now.queue && past.submission != now.submission &&
         (!one.access.writes || other.access.writes || past.at.event < last_present_ ||
          one.stages == VK_PIPELINE_STAGE_2_TRANSFER_BIT);
}

// The two must meet, whichever elements a shader takes. Within a render pass, extensions and a
// shader's own locks can order fragments.
bool HazardCheck::is_certain(const Use& past, const Use& now) const {
  const auto holds = [](const Use& outer, const Use& inner) {
    return outer.touch.exact &&
           (inner.touch.exact || lies_within(inner.span.range, outer.span.range));
  };
  return past.submission == now.submission && (now.pass == 0 || past.pass != now.pass) &&
         past.touch.sure && now.touch.sure && past.touch.access.writes &&
         !now.touch.access.writes && (holds(past, now) || holds(now, past));
}

bool HazardCheck::check(Use& past, const Use& now) {
  if (is_harmless(past, now) || clocks_.is_over(now.queue, past.queue, past.at.event)) return false;
  const bool is_one_queue = past.queue == now.queue;
  if (is_one_queue &&
      dependencies_[queue_].orders(past.span, past.touch.stages, past.at.event,
                                   past.touch.access.writes, now.touch.stages, past.reach))
    return false;
  const bool certain = is_certain(past, now);
  const std::string_view excuse =
      certain ? ""
      : past.submission != now.submission
          ? " That is fine if the CPU waited for the earlier submission."
      : past.touch.exact && now.touch.exact
          ? ""
          : " That is fine if they use different elements, or atomics.";
  findings_.add({.kind = is_one_queue ? FindingKind::MissingUavBarrier : FindingKind::MissingFence,
                 .certain = certain,
                 .at = now.at,
                 .earlier = past.at,
                 .resource = now.touch.access.resource->id,
                 .shader = now.touch.shader},
                [&] {
                  if (!is_one_queue) {
                    return text(
                        "Queue {} {} what queue {} {} at event {}, and waits for no semaphore "
                        "between them.{}",
                        now.queue, verb_of(now.touch), past.queue, verb_of(past.touch),
                        past.at.event, excuse);
                  }
                  const bool waits = (past.reach.waiting & now.touch.stages) != 0;
                  return text("It {} what event {} {}, and no barrier between them {}.{}",
                              verb_of(now.touch), past.at.event, verb_of(past.touch),
                              waits ? "makes that write visible to it" : "has the stages of both",
                              excuse);
                });
  return true;
}

}  // namespace fp::vk::checking

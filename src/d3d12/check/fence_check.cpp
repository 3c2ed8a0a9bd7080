#include "d3d12/check/fence_check.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "d3d12/interpret/resource_states.h"

namespace fp {

void FenceCheck::use(ObjectId queue, const Touch& touch, EventSite at) {
  if (touch.resource->info.memory.Type == D3D12_HEAP_TYPE_UPLOAD) return;
  const PastUse now = PastUse::of(touch, at);
  auto& by_queue = uses_[touch.id()];
  for (const auto& [other, history] : by_queue) {
    if (other == queue) continue;
    const std::vector<PastUse> conflicts = history.conflicts(now);
    if (conflicts.empty() || clocks_.is_over(queue, other, conflicts.front().at.event)) continue;
    const PastUse& past = conflicts.front();
    // A capture does not hold what the CPU waited for, but that takes a signal.
    const int64_t signal = latest_signals_[other];
    const bool cpu_may_wait = signal > past.at.event;
    // Queues may share buffers and simultaneous-access textures, as long as their bytes differ.
    const bool collide = !always_decays(touch.resource->info) || (now.exact && past.exact);
    const bool certain = collide && now.sure && past.sure && !cpu_may_wait && !doubtful_;
    findings_.add(
        {FindingKind::MissingFence, certain, at, past.at, touch.id(), touch.shader()}, [&] {
          return text(
              "Queue {} {} what queue {} {} at event {}, and waits for no fence between them.{}",
              queue, use_verb(now.writes), std::to_underlying(other), use_verb(past.writes),
              past.at.event,
              cpu_may_wait ? text(" That is fine if the CPU waited for event {}.", signal)
              : collide    ? ""
                           : " That is fine if they use different bytes.");
        });
  }
  by_queue[queue].add(now);
}

}  // namespace fp

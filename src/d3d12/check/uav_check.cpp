#include "d3d12/check/uav_check.h"

#include <ranges>

#include "base/text.h"

namespace fp {

void UavCheck::use(std::span<const Touch> touches, EventSite at) {
  auto unordered = touches | std::views::filter([](const Touch& touch) {
                     return touch.use.state == D3D12_RESOURCE_STATE_UNORDERED_ACCESS;
                   });
  for (const Touch& touch : unordered) {
    const PastUse now = PastUse::of(touch, at);
    const std::vector<PastUse> conflicts = pending_[touch.id()].conflicts(now);
    if (conflicts.empty()) continue;
    const PastUse& past = conflicts.front();
    // Programs let writers overlap on purpose. A root view has no end, so only its start tells.
    const bool certain = !now.writes && now.sure && past.sure && now.parts == past.parts;
    findings_.add(
        {FindingKind::MissingUavBarrier, certain, at, past.at, touch.id(), touch.shader()}, [&] {
          return text("It {} a UAV that event {} {}, with no UAV barrier between them.{}",
                      use_verb(now.writes), past.at.event, use_verb(past.writes),
                      certain ? "" : " That is fine if they use different elements, or atomics.");
        });
  }
  for (const Touch& touch : unordered) pending_[touch.id()].add(PastUse::of(touch, at));
}

void UavCheck::transition(const TrackedResource& resource, Range subresources) {
  const auto found = pending_.find(resource.info.id);
  if (found == pending_.end()) return;
  found->second.forget(is_buffer(resource.info.desc) ? Range{0, UINT64_MAX} : subresources);
}

void UavCheck::barrier(ObjectId resource) {
  if (resource == ObjectId::None) pending_.clear();
  pending_.erase(resource);
}

}  // namespace fp

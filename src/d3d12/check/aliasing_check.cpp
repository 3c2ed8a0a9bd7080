#include "d3d12/check/aliasing_check.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "d3d12/interpret/resource_states.h"

namespace fp {

void AliasingCheck::use(const Touch& touch, EventSite at) {
  const ResourceInfo& info = touch.resource->info;
  if (info.heap == ObjectId::None || !touch.sure() || has_fixed_state(*touch.resource)) return;
  PastUse now = PastUse::of(touch, at);
  if (!touch.is_buffer()) now.parts = {0, info.heap_bytes};
  now.parts = {info.heap_offset + now.parts.first, info.heap_offset + now.parts.end};
  if (now.parts.first >= now.parts.end) return;

  UseHistory& heap = heaps_[info.heap];
  for (const PastUse& past : heap.conflicts(now)) {
    const TrackedResource* other = objects_.resource(past.resource);
    if (!other || other == touch.resource) continue;
    const int64_t barrier =
        std::max({barriers_[ObjectId::None], barriers_[info.id], barriers_[past.resource]});
    if (barrier > past.at.event) continue;
    // The end of a submission flushes memory, which is all that buffers need.
    const bool buffers = touch.is_buffer() && is_buffer(other->info.desc);
    const bool together = past.at.event >= submission_;
    if (buffers && !together) continue;
    const bool certain = together && (!touch.is_buffer() || now.exact) &&
                         (!is_buffer(other->info.desc) || past.exact);
    findings_.add(
        {FindingKind::MissingAliasingBarrier, certain, at, past.at, info.id, touch.shader()}, [&] {
          return text(
              "It {} memory that event {} {} as resource {} '{}', with no aliasing barrier "
              "between them.",
              use_verb(now.writes), past.at.event, use_verb(past.writes), past.resource,
              objects_.name(past.resource));
        });
    break;
  }
  if (now.writes) heap.forget(now.parts);
  heap.add(now);
}

void AliasingCheck::barrier(ObjectId before, ObjectId after, int64_t event) {
  if (before != ObjectId::None) barriers_[before] = event;
  if (after != ObjectId::None || before == ObjectId::None) barriers_[after] = event;
}

}  // namespace fp

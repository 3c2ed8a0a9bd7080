#include "d3d12/plan/wanted_copies.h"

#include <algorithm>
#include <utility>

#include "d3d12/interpret/resource_states.h"
#include "d3d12/plan/copies.h"

namespace fp {

void WantedCopies::add(const std::expected<Copy, Gap>& wanted, uint32_t after) {
  if (!wanted) {
    gaps_.push_back(wanted.error());
    gaps_.back().call = after;
  } else if (deferring_ && wanted->kind == CopyKind::Input) {
    deferred_inputs_.push_back(*wanted);
  } else if (deferring_) {
    const auto earlier = deferred_.find(wanted->region);
    if (wanted->kind == CopyKind::Undefined && earlier != deferred_.end() &&
        is_checkpoint(earlier->second.kind) && earlier->second.kind != CopyKind::Transfer) {
      gaps_.push_back({GapKind::Undefined, after, wanted->region.resource,
                       "the plane is discarded before it can be copied, so it is undefined"});
    }
    deferred_[wanted->region] = *wanted;
  } else {
    Copy& copy = copies_.emplace_back(*wanted);
    copy.after = std::max(after, earliest_);
    choose_way_back(copy);
  }
}

void WantedCopies::choose_way_back(Copy& copy) {
  const TrackedResource& resource = *resources_.resource(copy.region.resource);
  if (!assigns_states_ && always_decays(resource.info) &&
      resource.state.subresources[copy.region.subresource].promoted) {
    copy.back = D3D12_RESOURCE_STATE_COMMON;
  }
}

void WantedCopies::resume(uint32_t after) {
  deferring_ = false;
  for (auto& [region, copy] : std::exchange(deferred_, {})) {
    const TrackedResource& resource = *resources_.resource(region.resource);
    // An output that no barrier has moved out of COMMON keeps its way back there.
    const SubresourceState now = resource.state.subresources[region.subresource];
    if (copy.kind != CopyKind::Output || now.state != copy.back || now.splitting ||
        now.layouts.enhanced() || copy.layouts.enhanced()) {
      const auto moved = copy_from(resource, region, resource.state, list_type_);
      if (!moved) {
        add(moved, after);
        continue;
      }
      take_states(copy, *moved);
    }
    copy.deferred |= copy.kind == CopyKind::Output;
    add(copy, after);
  }
  for (const Copy& input : std::exchange(deferred_inputs_, {})) {
    auto copy =
        copy_of_input(*resources_.resource(input.region.resource), input.region, list_type_);
    if (copy) std::tie(copy->reader, copy->deferred) = std::pair(input.reader, true);
    add(copy, after);
  }
}

void WantedCopies::finish(Plan& plan, uint32_t last) {
  std::ranges::stable_sort(copies_, {}, [](const Copy& copy) {
    return std::tuple(copy.after, copy.kind != CopyKind::Predicate, copy.kind);
  });
  plan.copies = std::exchange(copies_, {});
  plan.gaps = std::exchange(gaps_, {});
  earliest_ = last;
}

}  // namespace fp

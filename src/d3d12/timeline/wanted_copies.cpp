#include "d3d12/timeline/wanted_copies.h"

#include <algorithm>
#include <utility>

namespace fp {

void WantedCopies::add(const std::expected<Copy, Gap>& wanted, uint32_t after) {
  if (!wanted) {
    gaps_.push_back(wanted.error());
    gaps_.back().call = after;
  } else if (deferring_) {
    deferred_[wanted->region] = *wanted;
  } else {
    copies_.push_back(*wanted);
    copies_.back().after = after;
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
      std::tie(copy.from, copy.back, copy.depth_state, copy.splitting, copy.layouts) =
          std::tie(moved->from, moved->back, moved->depth_state, moved->splitting, moved->layouts);
    }
    copy.deferred = copy.kind == CopyKind::Output;
    add(copy, after);
  }
}

void WantedCopies::finish(Plan& plan) {
  std::ranges::stable_sort(copies_, {}, [](const Copy& c) { return std::pair(c.after, c.kind); });
  plan.copies = std::move(copies_);
  plan.gaps = std::move(gaps_);
}

}  // namespace fp

#include "d3d12/plan/pass_tracker.h"

#include <algorithm>

namespace fp {
namespace {

bool same_view(const Access& a, const Access& b) {
  const auto format = [](const Access& access) {
    return access.format == DXGI_FORMAT_UNKNOWN ? access.resource->info.desc.Format : access.format;
  };
  return a.region == b.region && format(a) == format(b) && a.use.writes == b.use.writes;
}

}  // namespace

void PassTracker::bind(std::vector<Access> targets) {
  bound_ = std::move(targets);
  same_views_ = std::ranges::equal(bound_, views_, same_view);
  if (!same_views_) interrupted_ = true;
}

void PassTracker::start_list() {
  clear_state();
  drew_in_list_ = false;
}

void PassTracker::clear_state() {
  bind({});
  interrupted_ = true;
}

void PassTracker::moved(ObjectId resource, uint32_t subresource) {
  if (was_drawn(resource, subresource)) interrupted_ = true;
}

void PassTracker::written(ObjectId resource, uint32_t subresource) {
  if (was_drawn(resource, subresource)) open_ = false;
}

bool PassTracker::would_start() const {
  return !open_ || !same_views_ || (interrupted_ && drew_in_list_);
}

void PassTracker::draw(uint32_t call, std::span<const Access> drawn) {
  if (would_start()) {
    passes_.push_back({call});
    views_ = bound_;
    drawn_.clear();
  }
  for (const Access& target : drawn) {
    if (!std::ranges::contains(drawn_, target.region, &Access::region)) drawn_.push_back(target);
  }
  passes_.back().last = call;
  ++passes_.back().draws;
  open_ = drew_in_list_ = same_views_ = true;
  interrupted_ = false;
}

bool PassTracker::was_drawn(ObjectId resource, uint32_t subresource) const {
  return std::ranges::any_of(drawn_, [&](const Access& target) {
    return target.region.resource == resource &&
           (subresource == D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES ||
            target.region.subresource == subresource);
  });
}

}  // namespace fp

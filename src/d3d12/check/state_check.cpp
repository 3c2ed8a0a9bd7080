#include "d3d12/check/state_check.h"

#include <utility>

#include "base/text.h"
#include "d3d12/api/calls.h"

namespace fp {
namespace {

std::string state_name(D3D12_RESOURCE_STATES state) {
  if (state == D3D12_RESOURCE_STATE_COMMON) return "COMMON";
  return api::without_prefix(api::enum_text(state), "D3D12_RESOURCE_STATE_");
}

bool serves(SubresourceState now, D3D12_RESOURCE_STATES needed) {
  if (now.splitting) return false;
  if (needed == D3D12_RESOURCE_STATE_DEPTH_READ && now.state == D3D12_RESOURCE_STATE_DEPTH_WRITE) {
    return true;
  }
  return (now.state & needed) == needed;
}

}  // namespace

void StateCheck::start_submission(D3D12_COMMAND_LIST_TYPE queue_type) {
  tracker_.emplace(objects_, queue_type);
}

void StateCheck::use(const Touch& touch, EventSite at) {
  TrackedResource& resource = *touch.resource;
  const D3D12_RESOURCE_STATES needed = touch.use.state;
  if (needed == D3D12_RESOURCE_STATE_COMMON || has_fixed_state(resource)) return;
  std::optional<uint32_t> wrong;
  bool any_right = false;
  const Range range = touch.subresources();
  for (auto index = static_cast<uint32_t>(range.first); index < range.end; ++index) {
    const SubresourceState& now = resource.state.subresources[index];
    const D3D12_RESOURCE_STATES before = now.state;
    if (touch.sure()) tracker_->use(resource, index, needed);
    if (now.state != before) cause(resource, index) = at;
    if (now.layouts.enhanced() || serves(now, needed) ||
        serves(after_use(resource, index, needed), needed)) {
      any_right = true;
    } else if (!wrong) {
      wrong = index;
    }
  }
  if (!wrong) return;
  // A shader may keep to those mips and slices of its view that are in the right state.
  const bool certain = touch.sure() && !(touch.use.shader && any_right);
  report({.kind = FindingKind::WrongStateAtUse,
          .certain = certain,
          .at = at,
          .shader = touch.shader()},
         resource, *wrong, "It needs", needed);
}

void StateCheck::transition(TrackedResource& resource, const Transition& barrier, EventSite at) {
  if (has_fixed_state(resource)) return;
  legacy_.insert(resource.info.id);
  const Range range = subresources_in(barrier, resource);
  for (auto index = static_cast<uint32_t>(range.first); index < range.end; ++index) {
    if (!may_leave(resource, index, barrier)) {
      report({FindingKind::WrongStateBefore, true, at}, resource, index, "The barrier starts from",
             barrier.before);
    }
    cause(resource, index) = at;
  }
  tracker_->apply(barrier);
}

void StateCheck::present(const TrackedResource& back_buffer, EventSite at) {
  const SubresourceState now = back_buffer.state.subresources.at(0);
  if (now.state == D3D12_RESOURCE_STATE_PRESENT && !now.splitting) return;
  report({FindingKind::WrongStateAtUse, true, at}, back_buffer, 0, "Present needs",
         D3D12_RESOURCE_STATE_PRESENT);
}

bool StateCheck::follows(const TrackedResource& resource) const {
  const ObjectId id = resource.info.id;
  return !has_enhanced_barriers_ || (legacy_.contains(id) && !enhanced_.contains(id));
}

// What a use would promote it to. It is left as it is.
SubresourceState StateCheck::after_use(TrackedResource& resource, uint32_t index,
                                       D3D12_RESOURCE_STATES use) {
  const SubresourceState before = resource.state.subresources[index];
  tracker_->use(resource, index, use);
  return std::exchange(resource.state.subresources[index], before);
}

bool StateCheck::may_leave(TrackedResource& resource, uint32_t index, const Transition& barrier) {
  const SubresourceState now = resource.state.subresources[index];
  const D3D12_RESOURCE_STATES claimed = barrier.before;
  if (now.layouts.enhanced()) return true;
  if (now.splitting) {
    return barrier.ends && now.state == claimed && now.split_to == barrier.after;
  }
  if (now.state == claimed) return true;
  // Any state will do that a use could have promoted it to, seen or not.
  return claimed != D3D12_RESOURCE_STATE_COMMON &&
         (now.promoted || now.state == D3D12_RESOURCE_STATE_COMMON) &&
         serves(after_use(resource, index, claimed), claimed);
}

EventSite& StateCheck::cause(const TrackedResource& resource, uint32_t index) {
  std::vector<EventSite>& causes = causes_[resource.info.id];
  causes.resize(resource.state.subresources.size());
  return causes[index];
}

void StateCheck::report(Finding finding, const TrackedResource& resource, uint32_t index,
                        std::string_view claim, D3D12_RESOURCE_STATES claimed) {
  if (!follows(resource)) return;
  const SubresourceState now = resource.state.subresources[index];
  // A shader that declares a resource need not read it, and then promotes nothing.
  finding.certain &= !doubtful_ && !(now.promoted && is_read_only(now.state));
  finding.resource = resource.info.id;
  finding.earlier = cause(resource, index);
  finding.detail =
      uint64_t{static_cast<uint32_t>(claimed)} << 32 | static_cast<uint32_t>(now.state);
  const int64_t since = finding.earlier.event;
  findings_.add(std::move(finding), [&] {
    return text(
        "{} {}, but {} {} {}{}.", claim, state_name(claimed),
        resource.state.subresources.size() > 1 ? text("subresource {}", index) : "the resource",
        now.splitting  ? "is in a split barrier to"
        : now.promoted ? "was promoted to"
                       : "is in",
        state_name(now.splitting ? now.split_to : now.state),
        since != 0 ? text(" (see event {})", since) : ", as it was when the capture began");
  });
}

}  // namespace fp

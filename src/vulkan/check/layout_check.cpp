#include "vulkan/check/layout_check.h"

#include "base/text.h"
#include "vulkan/interpret/layouts.h"

namespace fp::vk::checking {
namespace {

// Several names stand for one layout of an aspect.
VkImageLayout plain_layout(VkImageLayout layout, VkImageAspectFlags aspect) {
  constexpr VkImageLayout kAttached = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL;
  constexpr VkImageLayout kRead = VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL;
  const bool is_stencil = aspect == VK_IMAGE_ASPECT_STENCIL_BIT;
  switch (layout) {
    case VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL:
    case VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL:
    case VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL:
    case VK_IMAGE_LAYOUT_STENCIL_ATTACHMENT_OPTIMAL: return kAttached;
    case VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL:
    case VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL:
    case VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_OPTIMAL:
    case VK_IMAGE_LAYOUT_STENCIL_READ_ONLY_OPTIMAL: return kRead;
    case VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_STENCIL_ATTACHMENT_OPTIMAL:
      return is_stencil ? kAttached : kRead;
    case VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_STENCIL_READ_ONLY_OPTIMAL:
      return is_stencil ? kRead : kAttached;
    default: return layout;
  }
}

std::string layout_name(VkImageLayout layout) { return api::name_of(layout, "VK_IMAGE_LAYOUT_"); }

// Another process, or an image that shares its memory, can give it a layout.
bool may_change_unseen(const Object& image) {
  return image.changes_unseen || (image_of(image).info.flags & VK_IMAGE_CREATE_ALIAS_BIT) != 0;
}

// A render pass object changes their layouts from one subpass to the next.
bool is_attached(const Action& action, const Object& image) {
  return action.pass() && action.pass()->object &&
         std::ranges::any_of(action.pass()->attachments, [&](const Attachment& each) {
           return view_access(each.view, Role::Target).resource == &image;
         });
}

// The first of the two barriers that hand an image over has changed its layout already.
bool may_acquire(const Barrier& barrier) {
  if (!barrier.changes_family()) return false;
  const Object& image = *barrier.what.resource;
  bool has_new_layout = true;
  image_of(image).for_each(barrier.what.part, [&](uint32_t index) {
    has_new_layout &= image.layouts[index] == barrier.new_layout;
  });
  return has_new_layout || barrier.family_before == VK_QUEUE_FAMILY_EXTERNAL ||
         barrier.family_before == VK_QUEUE_FAMILY_FOREIGN_EXT;
}

}  // namespace

void LayoutCheck::see(const Action& action, std::span<const Touch> touches, EventSite at) {
  if (action.kind == ActionKind::BeginPass && !action.pass()->resumes)
    begin_pass(*action.pass(), at);
  for (const Barrier& each : action.barriers) {
    if (!each.changes_layout()) continue;
    if (action.kind == ActionKind::Barrier && !may_acquire(each)) {
      Access claimed = each.what;
      claimed.layout = each.old_layout;
      require(claimed, {.kind = FindingKind::WrongStateBefore, .certain = true, .at = at},
              "The barrier starts from");
    }
    transition(each, at);
  }
  for (const Touch& touch : touches) {
    if (touch.access.layout == VK_IMAGE_LAYOUT_UNDEFINED ||
        is_attached(action, *touch.access.resource))
      continue;
    require(touch.access,
            {.kind = FindingKind::WrongStateAtUse,
             .certain = touch.sure,
             .at = at,
             .shader = touch.shader},
            touch.shader ? "The descriptor names" : "It names");
  }
}

void LayoutCheck::begin_pass(const RenderPass& pass, EventSite at) {
  for (uint32_t number = 0; number < pass.attachments.size(); ++number) {
    for (uint32_t plane = 0; plane < 2; ++plane) {
      Access claimed = pass.access_to(number, Role::Target, 1U << plane);
      claimed.layout = pass.attachments[number].planes[plane].initial;
      require(claimed,
              {.kind = pass.object ? FindingKind::WrongStateBefore : FindingKind::WrongStateAtUse,
               .certain = true,
               .at = at},
              pass.object ? "The render pass starts from" : "The attachment names");
    }
  }
}

void LayoutCheck::transition(const Barrier& barrier, EventSite at) {
  std::vector<EventSite>& causes = causes_of(*barrier.what.resource);
  image_of(*barrier.what.resource).for_each(barrier.what.part, [&](uint32_t index) {
    causes[index] = at;
  });
  apply_transition(barrier);
}

void LayoutCheck::present(Object& image, EventSite at) {
  if (image.is_buffer() || image.layouts[0] == VK_IMAGE_LAYOUT_SHARED_PRESENT_KHR) return;
  require({.resource = &image, .layout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR},
          {.kind = FindingKind::WrongStateAtUse, .certain = true, .at = at}, "A Present needs");
}

void LayoutCheck::require(const Access& access, Finding finding, std::string_view claim) {
  if (!access || access.resource->is_buffer() || access.layout == VK_IMAGE_LAYOUT_UNDEFINED) return;
  const Object& image = *access.resource;
  const Image& facts = image_of(image);
  std::optional<uint32_t> wrong;
  bool any_right = false;
  facts.for_each(access.part, [&](uint32_t index) {
    const VkImageAspectFlags aspect = aspect_of(facts.info.format, facts.place_of(index).plane);
    const bool is_right =
        plain_layout(image.layouts[index], aspect) == plain_layout(access.layout, aspect);
    any_right |= is_right;
    if (!is_right && !wrong) wrong = index;
  });
  if (!wrong) return;
  const VkImageLayout found = image.layouts[*wrong];
  // A shader may keep to those mips and layers of its view that are in the right layout.
  finding.certain &= !is_doubtful_ && !may_change_unseen(image) && !(finding.shader && any_right);
  finding.resource = image.id;
  finding.earlier = causes_of(image)[*wrong];
  finding.detail =
      uint64_t{static_cast<uint32_t>(access.layout)} << 32 | static_cast<uint32_t>(found);
  const int64_t since = finding.earlier.event;
  findings_.add(std::move(finding), [&] {
    return text("{} {}, but {} is in {}{}.", claim, layout_name(access.layout),
                facts.subresources() > 1 ? text("subresource {}", *wrong) : "the image",
                layout_name(found),
                since != 0 ? text(" (see event {})", since) : ", as the capture found it");
  });
}

std::vector<EventSite>& LayoutCheck::causes_of(const Object& image) {
  std::vector<EventSite>& causes = causes_[image.id];
  causes.resize(image.layouts.size());
  return causes;
}

}  // namespace fp::vk::checking

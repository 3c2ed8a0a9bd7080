#include "vulkan/interpret/render_pass.h"

namespace fp::vk {
namespace {

// Among the planes of an attachment, whose first is the stencil if it has no depth.
uint32_t aspect_bits(const Attachment& attachment, VkImageAspectFlags aspects) {
  const Access whole = view_access(attachment.view, Role::Target);
  return whole ? planes_with(image_of(*whole.resource).info.format, aspects) : 0;
}

VkImageAspectFlags writable_in(VkImageLayout layout) {
  switch (layout) {
    case VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_STENCIL_ATTACHMENT_OPTIMAL:
      return VK_IMAGE_ASPECT_STENCIL_BIT;
    case VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_STENCIL_READ_ONLY_OPTIMAL:
      return VK_IMAGE_ASPECT_DEPTH_BIT;
    case VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL:
    case VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_OPTIMAL:
    case VK_IMAGE_LAYOUT_STENCIL_READ_ONLY_OPTIMAL:
    case VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL:
    case VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL: return 0;
    default: return VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
  }
}

const void* chain_of(const auto& structure) {
  if constexpr (requires { structure.pNext; }) return structure.pNext;
  return nullptr;
}

template <class Reference>
std::vector<uint32_t> numbers_in(const Reference* first, uint32_t count) {
  std::vector<uint32_t> all;
  for (const Reference& each : items(first, count)) all.push_back(each.attachment);
  return all;
}

void describe_attachment(const auto& given, Attachment& attachment) {
  attachment.planes[0] = {
      .load = given.loadOp, .initial = given.initialLayout, .final = given.finalLayout};
  const uint32_t stencil = aspect_bits(attachment, VK_IMAGE_ASPECT_STENCIL_BIT);
  if (stencil == 0) return;
  const auto* const own = find_in<VkAttachmentDescriptionStencilLayout>(chain_of(given));
  attachment.planes[stencil / 2] = {
      .load = given.stencilLoadOp,
      .initial = own ? own->stencilInitialLayout : given.initialLayout,
      .final = own ? own->stencilFinalLayout : given.finalLayout};
}

Subpass describe_subpass(const auto& given, std::span<const Attachment> attachments) {
  Subpass subpass{.colours = numbers_in(given.pColorAttachments, given.colorAttachmentCount),
                  .resolves = numbers_in(given.pResolveAttachments, given.colorAttachmentCount),
                  .inputs = numbers_in(given.pInputAttachments, given.inputAttachmentCount)};
  const auto* const rate = find_in<VkFragmentShadingRateAttachmentInfoKHR>(chain_of(given));
  if (rate && rate->pFragmentShadingRateAttachment)
    subpass.shading_rate = rate->pFragmentShadingRateAttachment->attachment;
  const auto* const depth = given.pDepthStencilAttachment;
  if (!depth || depth->attachment >= attachments.size()) return subpass;

  constexpr VkImageAspectFlags kDepth = VK_IMAGE_ASPECT_DEPTH_BIT;
  constexpr VkImageAspectFlags kStencil = VK_IMAGE_ASPECT_STENCIL_BIT;
  const Attachment& attached = attachments[subpass.depth = depth->attachment];
  const auto* const own = find_in<VkAttachmentReferenceStencilLayout>(chain_of(*depth));
  subpass.depth_planes = aspect_bits(attached, kDepth | kStencil);
  subpass.written_planes =
      aspect_bits(attached, (writable_in(depth->layout) & kDepth) |
                                (writable_in(own ? own->stencilLayout : depth->layout) & kStencil));
  const auto* const resolve = find_in<VkSubpassDescriptionDepthStencilResolve>(chain_of(given));
  if (!resolve || !resolve->pDepthStencilResolveAttachment) return subpass;
  subpass.depth_resolve = resolve->pDepthStencilResolveAttachment->attachment;
  if (subpass.depth_resolve >= attachments.size()) return subpass;
  subpass.depth_modes = {resolve->depthResolveMode, resolve->stencilResolveMode};
  subpass.resolved_planes = aspect_bits(
      attachments[subpass.depth_resolve],
      (resolve->depthResolveMode ? kDepth : 0) | (resolve->stencilResolveMode ? kStencil : 0));
  return subpass;
}

void describe_pass(const auto& info, std::span<const VkImageView> views,
                   std::span<const VkClearValue> clears, RenderPass& pass) {
  for (const auto& given : items(info.pAttachments, info.attachmentCount)) {
    const size_t number = pass.attachments.size();
    Attachment& attachment = pass.attachments.emplace_back();
    if (number < views.size()) attachment.view = object_of(views[number]);
    if (number < clears.size()) attachment.clear = clears[number];
    describe_attachment(given, attachment);
  }
  for (const auto& given : items(info.pSubpasses, info.subpassCount))
    pass.subpasses.push_back(describe_subpass(given, pass.attachments));
}

// Depth and stencil are given apart, and name one view.
uint32_t attach(VkImageView view, std::vector<Attachment>& attachments) {
  if (!view) return VK_ATTACHMENT_UNUSED;
  const auto known = std::ranges::find(attachments, object_of(view), &Attachment::view);
  if (known != attachments.end()) return known - attachments.begin();
  attachments.push_back({.view = object_of(view)});
  return attachments.size() - 1;
}

void attach_depth(const VkRenderingAttachmentInfo* given, VkImageAspectFlags aspect,
                  RenderPass& pass) {
  if (!given || !given->imageView) return;
  Subpass& subpass = pass.subpasses[0];
  const bool is_stencil = aspect == VK_IMAGE_ASPECT_STENCIL_BIT;
  Attachment& attachment =
      pass.attachments[subpass.depth = attach(given->imageView, pass.attachments)];
  const uint32_t bit = aspect_bits(attachment, aspect);
  attachment.planes[bit / 2].load = given->loadOp;
  attachment.planes[bit / 2].initial = given->imageLayout;
  if (is_stencil) {
    attachment.clear.depthStencil.stencil = given->clearValue.depthStencil.stencil;
  } else {
    attachment.clear.depthStencil.depth = given->clearValue.depthStencil.depth;
  }
  subpass.depth_planes |= bit;
  if (writable_in(given->imageLayout) & aspect) subpass.written_planes |= bit;
  if (!given->resolveMode || !given->resolveImageView) return;
  subpass.depth_resolve = attach(given->resolveImageView, pass.attachments);
  subpass.depth_modes[is_stencil] = given->resolveMode;
  Attachment& resolved = pass.attachments[subpass.depth_resolve];
  subpass.resolved_planes |= aspect_bits(resolved, aspect);
  resolved.planes[aspect_bits(resolved, aspect) / 2].initial = given->resolveImageLayout;
}

}  // namespace

RenderPass::RenderPass(const VkRenderPassBeginInfo& begin, uint32_t call)
    : object(object_of(begin.renderPass)), area(begin.renderArea), begun_by(call) {
  std::span<const VkImageView> views;
  if (const Object* framebuffer = object_of(begin.framebuffer)) {
    const auto& info = *framebuffer->as<VkFramebufferCreateInfo>();
    const auto* const given = find_in<VkRenderPassAttachmentBeginInfo>(begin.pNext);
    views = info.flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT && given
                ? items(given->pAttachments, given->attachmentCount)
                : items(info.pAttachments, info.attachmentCount);
    layers = info.layers;
  }
  const auto clears = items(begin.pClearValues, begin.clearValueCount);
  if (const auto* first = object ? object->as<VkRenderPassCreateInfo>() : nullptr) {
    describe_pass(*first, views, clears, *this);
    if (const auto* masks = find_in<VkRenderPassMultiviewCreateInfo>(first->pNext)) {
      for (auto [each, mask] :
           std::views::zip(subpasses, items(masks->pViewMasks, masks->subpassCount)))
        each.view_mask = mask;
    }
  } else if (const auto* second = object ? object->as<VkRenderPassCreateInfo2>() : nullptr) {
    describe_pass(*second, views, clears, *this);
    for (size_t i = 0; i < subpasses.size(); ++i)
      subpasses[i].view_mask = second->pSubpasses[i].viewMask;
  }
  if (subpasses.empty()) subpasses.emplace_back();
  note_uses();
}

RenderPass::RenderPass(const VkRenderingInfo& begin, uint32_t call)
    : subpasses{{.view_mask = begin.viewMask}},
      area(begin.renderArea),
      layers(begin.layerCount),
      begun_by(call),
      suspends(begin.flags & VK_RENDERING_SUSPENDING_BIT),
      resumes(begin.flags & VK_RENDERING_RESUMING_BIT) {
  Subpass& only = subpasses[0];
  for (const auto& given : items(begin.pColorAttachments, begin.colorAttachmentCount)) {
    only.colours.push_back(attach(given.imageView, attachments));
    only.colour_modes.push_back(given.resolveMode);
    only.resolves.push_back(attach(
        given.imageView && given.resolveMode ? given.resolveImageView : nullptr, attachments));
    if (!given.imageView) continue;
    attachments[only.colours.back()].planes[0].load = given.loadOp;
    attachments[only.colours.back()].clear = given.clearValue;
    attachments[only.colours.back()].planes[0].initial = given.imageLayout;
    if (only.resolves.back() != VK_ATTACHMENT_UNUSED)
      attachments[only.resolves.back()].planes[0].initial = given.resolveImageLayout;
  }
  attach_depth(begin.pDepthAttachment, VK_IMAGE_ASPECT_DEPTH_BIT, *this);
  attach_depth(begin.pStencilAttachment, VK_IMAGE_ASPECT_STENCIL_BIT, *this);
  if (const auto* rate = find_in<VkRenderingFragmentShadingRateAttachmentInfoKHR>(begin.pNext))
    only.shading_rate = attach(rate->imageView, attachments);
  note_uses();
}

// An attachment that is only resolved to needs nothing from before, unless the area leaves a part.
void RenderPass::note_uses() {
  const auto use = [&](uint32_t number, uint32_t planes, bool is_resolve) {
    if (number >= attachments.size()) return;
    const bool is_replaced = is_resolve && covers(access_to(number, Role::Resolve));
    for (uint32_t index = 0; index < 2; ++index) {
      Attachment::Plane& plane = attachments[number].planes[index];
      if ((planes >> index & 1) != 0)
        plane.is_used |= !is_replaced || plane.load == VK_ATTACHMENT_LOAD_OP_CLEAR;
    }
  };
  for (const Subpass& each : subpasses) {
    for (const uint32_t number : each.colours) use(number, 1, false);
    for (const uint32_t number : each.inputs) use(number, 3, false);
    for (const uint32_t number : each.resolves) use(number, 1, true);
    use(each.depth, each.depth_planes, false);
    use(each.depth_resolve, each.resolved_planes, true);
    use(each.shading_rate, 1, false);
  }
}

uint32_t RenderPass::all_views() const {
  uint32_t mask = 0;
  for (const Subpass& each : subpasses) mask |= each.view_mask;
  return mask;
}

Access RenderPass::access_to(uint32_t attachment, Role role, uint32_t planes) const {
  if (attachment >= attachments.size()) return {};
  Access access = view_access(attachments[attachment].view, role);
  if (!access || access.resource->is_buffer()) return {};
  ImagePart& part = access.part;
  const Image& image = image_of(*access.resource);
  // A view's aspects do not count for depth and stencil.
  if (facts_of(image.info.format).has_stencil) part.planes = (1U << image.planes) - 1;
  part.planes &= planes;
  part.mips = 1;
  part.slices = std::min<uint32_t>(part.slices, all_views() ? std::bit_width(all_views()) : layers);
  return part.planes != 0 && part.slices > 0 ? access : Access{};
}

bool RenderPass::covers(const Access& access) const {
  if (!access) return false;
  const Image& image = image_of(*access.resource);
  const VkExtent3D size = image.extent_at(access.part.mip);
  const bool has_all_views = std::ranges::all_of(subpasses, [&](const Subpass& each) {
    return each.view_mask == all_views() && (each.view_mask & (each.view_mask + 1)) == 0;
  });
  return has_all_views && area.offset.x == 0 && area.offset.y == 0 &&
         area.extent.width >= size.width && area.extent.height >= size.height &&
         (!image.is_volume() || access.part.slices >= size.depth);
}

uint32_t RenderPass::cleared_planes(uint32_t attachment) const {
  uint32_t planes = 0;
  for (uint32_t index = 0; index < 2; ++index) {
    const Attachment::Plane& plane = attachments[attachment].planes[index];
    if (plane.is_used && plane.load == VK_ATTACHMENT_LOAD_OP_CLEAR) planes |= 1U << index;
  }
  return planes;
}

std::vector<Access> RenderPass::loads() const {
  std::vector<Access> all;
  for (uint32_t number = 0; number < attachments.size(); ++number) {
    const auto& planes = attachments[number].planes;
    const uint32_t used = (planes[0].is_used ? 1 : 0) | (planes[1].is_used ? 2 : 0);
    const uint32_t cleared = cleared_planes(number);
    if (const Access clear = access_to(number, Role::Clear, cleared))
      all.push_back(as_write(clear, covers(clear)));
    if (const Access load = access_to(number, Role::Announced, used & ~cleared))
      all.push_back(load);
  }
  return all;
}

std::vector<Access> RenderPass::resolves() const {
  std::vector<Access> all;
  const auto add = [&](uint32_t from, uint32_t to, uint32_t planes) {
    const Access source = access_to(from, Role::Resolve);
    const Access target = access_to(to, Role::Resolve, planes);
    if (source && target) all.insert(all.end(), {source, as_write(target, covers(target))});
  };
  for (const auto [from, to] : std::views::zip(now().colours, now().resolves)) add(from, to, 1);
  add(now().depth, now().depth_resolve, now().resolved_planes);
  return all;
}

}  // namespace fp::vk

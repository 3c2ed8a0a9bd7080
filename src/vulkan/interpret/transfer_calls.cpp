// Clears, copies, blits and resolves.
#include "vulkan/interpret/meanings.h"

namespace fp::vk::call {
namespace {

struct Box {
  VkOffset3D first;
  VkExtent3D size;
};

Access box_access(VkImage handle, VkImageLayout layout, const VkImageSubresourceLayers& layers,
                  Box box, Role role) {
  Access access = image_access(
      object_of(handle),
      {layers.aspectMask, layers.mipLevel, 1, layers.baseArrayLayer, layers.layerCount}, role);
  access.layout = layout;
  if (!access || !image_of(*access.resource).is_volume()) return access;
  ImagePart& part = access.part;
  part.slice = std::min<uint32_t>(box.first.z, part.slices - 1);
  part.slices = std::clamp(box.size.depth, 1U, part.slices - part.slice);
  return access;
}

void write_box(Action& action, const Access& access, Box box) {
  action.kind = ActionKind::Transfer;
  if (!access) return;
  const Image& image = image_of(*access.resource);
  const VkExtent3D whole = image.extent_at(access.part.mip, std::countr_zero(access.part.planes));
  const bool fills = box.first.x == 0 && box.first.y == 0 && box.size.width >= whole.width &&
                     box.size.height >= whole.height &&
                     (!image.is_volume() || access.part.slices >= whole.depth);
  action.named.push_back(as_write(access, fills));
  action.written_rects.push_back({{box.first.x, box.first.y}, {box.size.width, box.size.height}});
}

void write_bytes(Action& action, VkBuffer buffer, uint64_t offset, uint64_t size, Role role) {
  action.kind = ActionKind::Transfer;
  add_named(action, as_write(buffer_access(object_of(buffer), offset, size, role), true));
}

PlaneLayout layout_reached(const Access& image) {
  return image ? layout_of_plane(image.format, std::countr_zero(image.part.planes)) : PlaneLayout{};
}

// It fills where no row and no slice has padding behind it.
Access bytes_for_image(VkBuffer buffer, const auto& region, const Access& image) {
  if (!image) return {};
  const PlaneLayout layout = layout_reached(image);
  const auto blocks = [](uint64_t texels, uint32_t size) { return align_up(texels, size) / size; };
  const auto [width, height, depth] = region.imageExtent;
  const uint64_t row = blocks(width, layout.block_width) * layout.block_bytes;
  const uint64_t rows = std::max<uint64_t>(blocks(height, layout.block_height), 1);
  const uint64_t row_pitch =
      blocks(std::max(region.bufferRowLength, width), layout.block_width) * layout.block_bytes;
  const uint64_t slice_pitch =
      blocks(std::max(region.bufferImageHeight, height), layout.block_height) * row_pitch;
  const uint64_t size = (image.part.slices - 1) * slice_pitch + (rows - 1) * row_pitch + row;
  Access access = buffer_access(object_of(buffer), region.bufferOffset, size, Role::Copy);
  access.fills = size == row * rows * image.part.slices;
  return access;
}

void copy_buffer(const auto& call, Action& action) {
  action.kind = ActionKind::Transfer;
  for (const auto& each : items(call.pRegions, call.regionCount)) {
    add_named(action,
              buffer_access(object_of(call.srcBuffer), each.srcOffset, each.size, Role::Copy));
    write_bytes(action, call.dstBuffer, each.dstOffset, each.size, Role::Copy);
  }
}

void copy_to_image(const auto& call, Action& action) {
  action.kind = ActionKind::Transfer;
  for (const auto& each : items(call.pRegions, call.regionCount)) {
    const Box box{each.imageOffset, each.imageExtent};
    const Access image =
        box_access(call.dstImage, call.dstImageLayout, each.imageSubresource, box, Role::Copy);
    Access source = bytes_for_image(call.srcBuffer, each, image);
    source.fills = false;
    add_named(action, source);
    write_box(action, image, box);
  }
}

void copy_from_image(const auto& call, Action& action) {
  action.kind = ActionKind::Transfer;
  for (const auto& each : items(call.pRegions, call.regionCount)) {
    const Access image = box_access(call.srcImage, call.srcImageLayout, each.imageSubresource,
                                    {each.imageOffset, each.imageExtent}, Role::Copy);
    const Access bytes = bytes_for_image(call.dstBuffer, each, image);
    add_named(action, image);
    add_named(action, as_write(bytes, bytes.fills));
  }
}

// A block of one side is a block of the other, and the layers of an array may be a volume's slices.
void copy_image(const auto& call, Role role, Action& action) {
  action.kind = ActionKind::Transfer;
  for (const auto& each : items(call.pRegions, call.regionCount)) {
    const Access from = box_access(call.srcImage, call.srcImageLayout, each.srcSubresource,
                                   {each.srcOffset, each.extent}, role);
    Box box{each.dstOffset, {each.extent.width, each.extent.height, from.part.slices}};
    const Access to =
        box_access(call.dstImage, call.dstImageLayout, each.dstSubresource, box, role);
    const PlaneLayout source = layout_reached(from), target = layout_reached(to);
    box.size.width =
        align_up(box.size.width, source.block_width) / source.block_width * target.block_width;
    box.size.height =
        align_up(box.size.height, source.block_height) / source.block_height * target.block_height;
    add_named(action, from);
    write_box(action, to, box);
  }
}

Box box_between(const VkOffset3D (&corners)[2]) {
  const auto& [a, b] = corners;
  const auto apart = [](int64_t one, int64_t other) {
    return static_cast<uint32_t>(std::abs(one - other));
  };
  return {{std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)},
          {apart(a.x, b.x), apart(a.y, b.y), apart(a.z, b.z)}};
}

void blit(const auto& call, Action& action) {
  action.kind = ActionKind::Transfer;
  for (const auto& each : items(call.pRegions, call.regionCount)) {
    const Box to = box_between(each.dstOffsets);
    // Its filter may read beyond the corners.
    add_named(action, box_access(call.srcImage, call.srcImageLayout, each.srcSubresource,
                                 {{}, {.depth = UINT32_MAX}}, Role::Copy));
    write_box(action,
              box_access(call.dstImage, call.dstImageLayout, each.dstSubresource, to, Role::Copy),
              to);
  }
}

void clear_image(const auto& call, Action& action) {
  action.kind = ActionKind::Transfer;
  for (const VkImageSubresourceRange& range : items(call.pRanges, call.rangeCount)) {
    Access cleared = image_access(object_of(call.image), range, Role::Clear);
    cleared.layout = call.imageLayout;
    add_named(action, as_write(cleared, true));
  }
}

}  // namespace

FP_MEANING(CmdCopyBuffer) { copy_buffer(call, action); }
FP_MEANING(CmdCopyBuffer2) { copy_buffer(*call.pCopyBufferInfo, action); }
FP_MEANING(CmdCopyBufferToImage) { copy_to_image(call, action); }
FP_MEANING(CmdCopyBufferToImage2) { copy_to_image(*call.pCopyBufferToImageInfo, action); }
FP_MEANING(CmdCopyImageToBuffer) { copy_from_image(call, action); }
FP_MEANING(CmdCopyImageToBuffer2) { copy_from_image(*call.pCopyImageToBufferInfo, action); }
FP_MEANING(CmdCopyImage) { copy_image(call, Role::Copy, action); }
FP_MEANING(CmdCopyImage2) { copy_image(*call.pCopyImageInfo, Role::Copy, action); }
FP_MEANING(CmdResolveImage) { copy_image(call, Role::Resolve, action); }
FP_MEANING(CmdResolveImage2) { copy_image(*call.pResolveImageInfo, Role::Resolve, action); }
FP_MEANING(CmdBlitImage) { blit(call, action); }
FP_MEANING(CmdBlitImage2) { blit(*call.pBlitImageInfo, action); }
FP_MEANING(CmdClearColorImage) { clear_image(call, action); }
FP_MEANING(CmdClearDepthStencilImage) { clear_image(call, action); }

FP_MEANING(CmdFillBuffer) {
  const Access whole = buffer_access(object_of(call.dstBuffer), call.dstOffset, call.size, {});
  write_bytes(action, call.dstBuffer, call.dstOffset,
              (whole.bytes.end - whole.bytes.first) / kWord * kWord, Role::Clear);
}

FP_MEANING(CmdUpdateBuffer) {
  write_bytes(action, call.dstBuffer, call.dstOffset, call.dataSize, Role::Immediate);
}
FP_MEANING(CmdWriteBufferMarkerAMD) {
  write_bytes(action, call.dstBuffer, call.dstOffset, kWord, Role::Immediate);
}
FP_MEANING(CmdWriteBufferMarker2AMD) {
  write_bytes(action, call.dstBuffer, call.dstOffset, kWord, Role::Immediate);
}

FP_MEANING(CmdClearAttachments) {
  action.kind = ActionKind::Transfer;
  const RenderPass* const pass = action.pass();
  if (!pass) return;
  const Subpass& subpass = pass->now();
  for (const VkClearAttachment& each : items(call.pAttachments, call.attachmentCount)) {
    const bool is_colour = each.aspectMask & VK_IMAGE_ASPECT_COLOR_BIT;
    if (is_colour && each.colorAttachment >= subpass.colours.size()) continue;
    Access access = pass->access_to(
        is_colour ? subpass.colours[each.colorAttachment] : subpass.depth, Role::Clear);
    if (!access) continue;
    access.part.planes &= planes_with(image_of(*access.resource).info.format, each.aspectMask);
    if (!is_colour) access.part.planes &= subpass.depth_planes;
    if (access.part.planes != 0) action.named.push_back(as_write(access));
  }
  for (const VkClearRect& each : items(call.pRects, call.rectCount))
    action.written_rects.push_back(each.rect);
}

}  // namespace fp::vk::call

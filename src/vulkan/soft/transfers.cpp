// Carries out the calls that move bytes with no shader of the program's.
#include "vulkan/soft/chains.h"
#include "vulkan/soft/image_writes.h"
#include "vulkan/soft/machine.h"
#include "vulkan/soft/stream_counters.h"
#include "vulkan/soft/views.h"

namespace fp::vk::soft {
namespace {

using namespace call;

Access layers_access(VkImage image, const VkImageSubresourceLayers& layers) {
  return image_access(
      object_of(image),
      {layers.aspectMask, layers.mipLevel, 1, layers.baseArrayLayer, layers.layerCount},
      Role::Copy);
}

// The layers that a copy names, or the slices of a volume.
Access box_slices(VkImage image, const VkImageSubresourceLayers& layers, int32_t z,
                  uint32_t depth) {
  Access access = layers_access(image, layers);
  if (!access || !image_of(*access.resource).is_volume()) return access;
  ImagePart& part = access.part;
  part.slice = std::min<uint32_t>(z, part.slices);
  part.slices = std::min(depth, part.slices - part.slice);
  return access;
}

uint32_t blocks_in(uint64_t texels, uint32_t size) { return align_up(texels, size) / size; }

// Where a copy starts in one slice of an image.
struct ImageCorner {
  ImageCorner(redo::Memory& memory, const Access& access, uint32_t plane, uint32_t slice,
              VkOffset3D offset) {
    const Image& image = image_of(*access.resource);
    slice += access.part.slice;
    side =
        redo::texture_side(memory, access.resource->id,
                           image.index_of({access.part.mip, image.is_volume() ? 0 : slice, plane}));
    block = {offset.x / side.layout.block_width, offset.y / side.layout.block_height,
             image.is_volume() ? slice : 0};
  }

  cpu::Grid blocks_for(VkExtent3D extent) const {
    return {blocks_in(extent.width, side.layout.block_width),
            blocks_in(extent.height, side.layout.block_height), 1};
  }

  redo::CopySide side;
  cpu::Grid block{};
};

class Transfer {
 public:
  Transfer(Machine& machine, const Action& action, const redo::CopyTaker& take)
      : machine_(machine), memory_(machine.memory), action_(action), take_(take) {}

  void run() {
    if (action_.kind == ActionKind::BeginPass) return clear_at_start(*action_.pass());
    if (action_.kind == ActionKind::EndPass) return resolve_at_end(*action_.pass());
    if (begins_feedback(action_) || ends_feedback(action_)) return move_counters();
    run_one_of<CmdCopyBuffer, CmdCopyBuffer2, CmdCopyBufferToImage, CmdCopyBufferToImage2,
               CmdCopyImageToBuffer, CmdCopyImageToBuffer2, CmdCopyImage, CmdCopyImage2,
               CmdResolveImage, CmdResolveImage2, CmdBlitImage, CmdBlitImage2, CmdClearColorImage,
               CmdClearDepthStencilImage, CmdClearAttachments, CmdFillBuffer, CmdUpdateBuffer,
               CmdWriteBufferMarkerAMD, CmdWriteBufferMarker2AMD>();
  }

 private:
  template <class... Calls>
  void run_one_of() {
    const auto tries = [&](const auto* call) { return call && (run(*call), true); };
    if (!(tries(action_.call.as<Calls>()) || ...))
      unknowable("the CPU lacks {}", api::call_name(action_.call.id));
  }

  // The later form of a call has its arguments in a structure.
  template <class Info>
  static const Info& unchained(const Info* info) {
    require_known<>(info);
    for (const auto& each : items(info->pRegions, info->regionCount)) require_known<>(&each);
    return *info;
  }

  void run(const CmdCopyBuffer& call) { copy_buffer(call); }
  void run(const CmdCopyBuffer2& call) { copy_buffer(unchained(call.pCopyBufferInfo)); }
  void run(const CmdCopyBufferToImage& call) { upload(call); }
  void run(const CmdCopyBufferToImage2& call) { upload(unchained(call.pCopyBufferToImageInfo)); }
  void run(const CmdCopyImageToBuffer& call) { download(call); }
  void run(const CmdCopyImageToBuffer2& call) { download(unchained(call.pCopyImageToBufferInfo)); }
  void run(const CmdCopyImage& call) { copy_image(call); }
  void run(const CmdCopyImage2& call) { copy_image(unchained(call.pCopyImageInfo)); }
  void run(const CmdResolveImage& call) { resolve(call); }
  void run(const CmdResolveImage2& call) { resolve(unchained(call.pResolveImageInfo)); }
  void run(const CmdBlitImage& call) { blit(call); }
  void run(const CmdBlitImage2& call) { blit(unchained(call.pBlitImageInfo)); }
  void run(const CmdFillBuffer& call) { repeat(view_bytes(&call.data, kWord)); }
  void run(const CmdWriteBufferMarkerAMD& call) { repeat(view_bytes(&call.marker, kWord)); }
  void run(const CmdWriteBufferMarker2AMD& call) { repeat(view_bytes(&call.marker, kWord)); }
  void run(const CmdUpdateBuffer& call) {
    repeat(items(static_cast<const uint8_t*>(call.pData), call.dataSize));
  }

  // Over the bytes that the call names.
  void repeat(ByteView pattern) {
    if (action_.named.empty() || pattern.empty()) return;
    const std::span bytes = memory_.bytes_of(regions_of(action_.named[0])[0]);
    for (size_t at = 0; at < bytes.size(); at += pattern.size())
      std::copy_n(pattern.begin(), std::min(pattern.size(), bytes.size() - at), &bytes[at]);
  }

  void copy_buffer(const auto& call) {
    for (const auto& each : items(call.pRegions, call.regionCount)) {
      const Access from = buffer_access(object_of(call.srcBuffer), each.srcOffset, each.size, {});
      const Access to = buffer_access(object_of(call.dstBuffer), each.dstOffset,
                                      from.bytes.end - from.bytes.first, {});
      if (to) redo::copy_bytes(memory_, regions_of(from)[0], regions_of(to)[0], take_);
    }
  }

  void upload(const auto& call) {
    for (const auto& each : items(call.pRegions, call.regionCount))
      copy_rows(call.srcBuffer, call.dstImage, each, /*to_image=*/true);
  }

  void download(const auto& call) {
    for (const auto& each : items(call.pRegions, call.regionCount))
      copy_rows(call.dstBuffer, call.srcImage, each, /*to_image=*/false);
  }

  void copy_rows(VkBuffer buffer, VkImage image, const auto& region, bool to_image) {
    const VkExtent3D extent = region.imageExtent;
    const Access texels =
        box_slices(image, region.imageSubresource, region.imageOffset.z, extent.depth);
    if (!texels) return;
    const uint32_t plane = std::countr_zero(texels.part.planes);
    const PlaneLayout layout = layout_of_plane(texels.format, plane);
    const uint64_t row_bytes =
        uint64_t{blocks_in(std::max(region.bufferRowLength, extent.width), layout.block_width)} *
        layout.block_bytes;
    const uint64_t slice_bytes =
        row_bytes *
        blocks_in(std::max(region.bufferImageHeight, extent.height), layout.block_height);
    for (uint32_t slice = 0; slice < texels.part.slices; ++slice) {
      const cpu::BoundBuffer rows = bound_buffer(
          memory_, buffer_access(object_of(buffer), region.bufferOffset + slice * slice_bytes,
                                 slice_bytes, {}));
      const redo::CopySide side{.resource = rows.resource,
                                .level = {.bytes = rows.bytes.data(),
                                          .width = extent.width,
                                          .height = extent.height,
                                          .row_bytes = row_bytes},
                                .size = rows.bytes.size(),
                                .layout = layout,
                                .first = rows.first};
      const ImageCorner corner(memory_, texels, plane, slice, region.imageOffset);
      if (to_image) redo::copy_box(side, {}, side.blocks(), corner.side, corner.block, take_);
      if (!to_image) redo::copy_box(corner.side, corner.block, side.blocks(), side, {}, take_);
    }
  }

  void copy_image(const auto& call) {
    for (const auto& each : items(call.pRegions, call.regionCount)) {
      const Access from =
          box_slices(call.srcImage, each.srcSubresource, each.srcOffset.z, each.extent.depth);
      const Access to =
          box_slices(call.dstImage, each.dstSubresource, each.dstOffset.z, from.part.slices);
      if (!from || !to) continue;
      uint32_t other_planes = to.part.planes;
      for (const uint32_t plane : cpu::Lanes{from.part.planes}) {
        for (uint32_t slice = 0;
             other_planes != 0 && slice < std::min(from.part.slices, to.part.slices); ++slice) {
          const ImageCorner source(memory_, from, plane, slice, each.srcOffset);
          const ImageCorner target(memory_, to, std::countr_zero(other_planes), slice,
                                   each.dstOffset);
          redo::copy_box(source.side, source.block, source.blocks_for(each.extent), target.side,
                         target.block, take_);
        }
        other_planes &= other_planes - 1;
      }
    }
  }

  void resolve(const auto& call) {
    for (const auto& each : items(call.pRegions, call.regionCount)) {
      const Access from = layers_access(call.srcImage, each.srcSubresource);
      const Access to = box_slices(call.dstImage, each.dstSubresource, each.dstOffset.z, 1);
      const cpu::Rect area = rect_from(
          {{each.srcOffset.x, each.srcOffset.y}, {each.extent.width, each.extent.height}});
      for (uint32_t slice = 0; from && to && slice < std::min(from.part.slices, to.part.slices);
           ++slice)
        resolve_slice(
            memory_, one_slice(from, slice), area, one_slice(to, slice),
            {static_cast<uint32_t>(each.dstOffset.x), static_cast<uint32_t>(each.dstOffset.y)},
            VK_RESOLVE_MODE_NONE, take_);
    }
  }

  void blit(const auto& call) {
    for (const auto& each : items(call.pRegions, call.regionCount)) {
      const Access from = layers_access(call.srcImage, each.srcSubresource);
      const Access to = layers_access(call.dstImage, each.dstSubresource);
      for (const uint32_t plane : cpu::Lanes{from && to ? from.part.planes & to.part.planes : 0})
        blit_part(memory_, {.part = one_plane(from, plane), .corners = each.srcOffsets},
                  {.part = one_plane(to, plane), .corners = each.dstOffsets}, call.filter, take_);
    }
  }

  void run(const CmdClearColorImage& call) {
    for (const Access& each : action_.named) clear_part(memory_, each, {.color = *call.pColor});
  }

  void run(const CmdClearDepthStencilImage& call) {
    for (const Access& each : action_.named)
      clear_part(memory_, each, {.depthStencil = *call.pDepthStencil});
  }

  // With views, their mask stands for the layers.
  static std::vector<uint32_t> layers_among(const Access& all, uint32_t view_mask,
                                            Range layers = {0, UINT64_MAX}) {
    std::vector<uint32_t> chosen;
    for (uint32_t layer = 0; all && layer < all.part.slices; ++layer) {
      if (view_mask ? layer < 32 && cpu::has_lane(view_mask, layer)
                    : layers.first <= layer && layer < layers.end)
        chosen.push_back(layer);
    }
    return chosen;
  }

  void run(const CmdClearAttachments& call) {
    const RenderPass* const pass = action_.pass();
    if (!pass) return;
    const Subpass& subpass = pass->now();
    for (const VkClearAttachment& each : items(call.pAttachments, call.attachmentCount)) {
      const bool is_colour = each.aspectMask & VK_IMAGE_ASPECT_COLOR_BIT;
      if (is_colour && each.colorAttachment >= subpass.colours.size()) continue;
      Access all = is_colour ? pass->access_to(subpass.colours[each.colorAttachment], Role::Clear)
                             : pass->access_to(subpass.depth, Role::Clear, subpass.depth_planes);
      if (!is_colour) all.part.planes &= planes_with(all.format, each.aspectMask);
      for (const auto& [rect, first, count] : items(call.pRects, call.rectCount)) {
        for (const uint32_t layer :
             layers_among(all, subpass.view_mask, {first, uint64_t{first} + count}))
          clear_part(memory_, one_slice(all, layer), each.clearValue, rect_from(rect));
      }
    }
  }

  void clear_at_start(const RenderPass& pass) {
    for (uint32_t number = 0; number < pass.attachments.size(); ++number) {
      uint32_t views = 0;
      for (const Subpass& each : pass.subpasses) {
        const auto names = [&](const auto& all) { return std::ranges::contains(all, number); };
        if (names(each.colours) || names(each.resolves) || names(each.inputs) ||
            each.depth == number || each.depth_resolve == number)
          views |= each.view_mask;
      }
      const Access all = pass.access_to(number, Role::Clear, pass.cleared_planes(number));
      for (const uint32_t layer : layers_among(all, views))
        clear_part(memory_, one_slice(all, layer), pass.attachments[number].clear,
                   rect_from(pass.area));
    }
  }

  void resolve_at_end(const RenderPass& pass) {
    // A call that goes on to the next subpass has already done so.
    const Subpass& ended = pass.subpasses[pass.subpass - (!action_.ends_pass && pass.subpass > 0)];
    const cpu::Rect area = rect_from(pass.area) & cpu::Rect{0, 0, INT32_MAX, INT32_MAX};
    const auto resolve = [&](const Access& from, const Access& to, VkResolveModeFlagBits mode) {
      for (const uint32_t layer : layers_among(to, ended.view_mask)) {
        if (from && layer < from.part.slices)
          resolve_slice(memory_, one_slice(from, layer), area, one_slice(to, layer),
                        {static_cast<uint32_t>(area.left), static_cast<uint32_t>(area.top)}, mode,
                        take_);
      }
    };
    for (size_t slot = 0; slot < std::min(ended.colours.size(), ended.resolves.size()); ++slot)
      resolve(pass.access_to(ended.colours[slot], Role::Resolve),
              pass.access_to(ended.resolves[slot], Role::Resolve),
              slot < ended.colour_modes.size() ? ended.colour_modes[slot] : VK_RESOLVE_MODE_NONE);
    const VkFormat format = pass.access_to(ended.depth, Role::Resolve).format;
    for (const uint32_t plane : cpu::Lanes{ended.resolved_planes}) {
      const Access to = pass.access_to(ended.depth_resolve, Role::Resolve, 1U << plane);
      const VkImageAspectFlags aspect = aspect_of(to.format, plane);
      resolve(pass.access_to(ended.depth, Role::Resolve, planes_with(format, aspect)), to,
              ended.depth_modes[aspect == VK_IMAGE_ASPECT_STENCIL_BIT]);
    }
  }

  void move_counters() {
    if (begins_feedback(action_)) machine_.counters.emplace();
    const auto places = counter_places(action_);
    for (size_t slot = 0; slot < places.size(); ++slot) {
      if (!places[slot]) continue;
      if (!machine_.counters) unknowable("how far its transform feedback has come is not known");
      uint8_t* const word = memory_.bytes_of(*places[slot]).data();
      uint32_t* const counter = &(*machine_.counters)[slot];
      begins_feedback(action_) ? std::memcpy(counter, word, kWord)
                               : std::memcpy(word, counter, kWord);
    }
  }

  Machine& machine_;
  redo::Memory& memory_;
  const Action& action_;
  const redo::CopyTaker& take_;
};

}  // namespace

bool moves_bytes(const Action& action) {
  const bool is_of_pass =
      action.kind == ActionKind::BeginPass || action.kind == ActionKind::EndPass;
  return is_of_pass ? std::ranges::any_of(action.named, &Access::writes)
                    : action.kind == ActionKind::Transfer || begins_feedback(action) ||
                          ends_feedback(action);
}

void run_transfer(Machine& machine, const Action& action, const redo::CopyTaker& take) {
  Transfer(machine, action, take).run();
}

}  // namespace fp::vk::soft

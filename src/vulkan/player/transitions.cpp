#include "vulkan/player/transitions.h"

namespace fp::vk {
namespace {

constexpr VkAccessFlags kAnyAccess = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;

}  // namespace

void Transitions::add(const Object& image, uint32_t subresource, VkImageLayout from,
                      VkImageLayout to) {
  const SubresourcePlace place = image_of(image).place_of(subresource);
  Planes& planes = all_[{image.id, place.mip, place.slice}];
  planes.image = &image;
  planes.each[place.plane] = {from, to};
}

void Transitions::add_with_siblings(const Object& image, uint32_t subresource, VkImageLayout to) {
  const Image& facts = image_of(image);
  const VkImageLayout from = image.layouts[subresource];
  SubresourcePlace place = facts.place_of(subresource);
  for (place.plane = 0; place.plane < facts.planes; ++place.plane) {
    if (image.layouts[facts.index_of(place)] == from) add(image, facts.index_of(place), from, to);
  }
}

void Transitions::reverse() {
  for (Planes& planes : all_ | std::views::values) {
    for (std::optional<Change>& change : planes.each) {
      if (change) std::swap(change->from, change->to);
    }
  }
}

void Transitions::record(const Gpu& gpu, VkCommandBuffer list) const {
  std::vector<VkImageMemoryBarrier> barriers;
  for (const auto& [key, planes] : all_) {
    const Image& image = image_of(*planes.image);
    const VkFormat format = image.info.format;
    const auto add = [&](Change change, VkImageAspectFlags aspects) {
      const VkImageLayout from = gpu.real_layout(change.from), to = gpu.real_layout(change.to);
      if (from == to || to == VK_IMAGE_LAYOUT_UNDEFINED) return;
      barriers.push_back(image_barrier(planes.image->real<VkImage>(),
                                       {aspects, std::get<1>(key), 1, std::get<2>(key), 1}, from,
                                       to));
    };
    const auto changes = std::span(planes.each).first(image.planes);
    if (image.planes > 1 && std::ranges::count(changes, changes[0]) == image.planes) {
      add(*changes[0], facts_of(format).has_stencil
                           ? VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT
                           : VK_IMAGE_ASPECT_COLOR_BIT);
      continue;
    }
    for (uint32_t plane = 0; plane < image.planes; ++plane) {
      if (changes[plane]) add(*changes[plane], aspect_of(format, plane));
    }
  }
  full_barrier(gpu, list, barriers);
}

void full_barrier(const Gpu& gpu, VkCommandBuffer list,
                  std::span<const VkImageMemoryBarrier> images) {
  const VkMemoryBarrier all{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                            .srcAccessMask = kAnyAccess,
                            .dstAccessMask = kAnyAccess | VK_ACCESS_HOST_READ_BIT};
  gpu.functions.CmdPipelineBarrier(list, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                   VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT,
                                   0, 1, &all, 0, nullptr, images.size(), images.data());
}

VkImageMemoryBarrier image_barrier(VkImage image, const VkImageSubresourceRange& range,
                                   VkImageLayout from, VkImageLayout to) {
  return {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
          .srcAccessMask = kAnyAccess,
          .dstAccessMask = kAnyAccess,
          .oldLayout = from,
          .newLayout = to,
          .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
          .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
          .image = image,
          .subresourceRange = range};
}

}  // namespace fp::vk

#include "vulkan/interpret/resources.h"

#include "base/error.h"

namespace fp::vk {
namespace {

void keep_within(uint32_t whole, uint32_t& first, uint32_t& count) {
  first = std::min(first, whole);
  count = std::min(count, whole - first);
}

}  // namespace

Image::Image(const Object& image)
    : info(*image.as<VkImageCreateInfo>()), planes(planes_of(info.format)) {}

SubresourcePlace Image::place_of(uint32_t subresource) const {
  const uint32_t layers = subresource / info.mipLevels;
  return {.mip = subresource % info.mipLevels,
          .slice = layers % info.arrayLayers,
          .plane = layers / info.arrayLayers};
}

VkExtent3D Image::extent_at(uint32_t mip, uint32_t plane) const {
  const PlaneLayout layout = layout_of_plane(info.format, plane);
  return {std::max((info.extent.width / layout.subsample_x) >> mip, 1U),
          std::max((info.extent.height / layout.subsample_y) >> mip, 1U),
          std::max(info.extent.depth >> mip, 1U)};
}

ImagePart Image::part_of(const VkImageSubresourceRange& range) const {
  ImagePart part{.mip = range.baseMipLevel,
                 .mips = range.levelCount,
                 .slice = range.baseArrayLayer,
                 .slices = range.layerCount,
                 .planes = planes_with(info.format, range.aspectMask)};
  keep_within(info.mipLevels, part.mip, part.mips);
  if (is_volume()) std::tie(part.slice, part.slices) = std::pair(0, UINT32_MAX);
  keep_within(is_volume() ? extent_at(part.mip).depth : info.arrayLayers, part.slice, part.slices);
  return part;
}

Region whole_subresource(const Object& image, uint32_t subresource) {
  const Image& facts = image_of(image);
  return {.resource = image.id,
          .subresource = subresource,
          .count = facts.extent_at(facts.place_of(subresource).mip).depth};
}

Shape shape_of(const Object& resource, const Region& region) {
  if (resource.is_buffer()) {
    const uint64_t size = size_of_buffer(resource);
    if (region.first < size && region.count > 0 && region.count <= size - region.first)
      return {.width = region.count, .row_bytes = region.count};
  } else if (resource.type == VK_OBJECT_TYPE_IMAGE &&
             region.subresource < image_of(resource).subresources()) {
    const Image& image = image_of(resource);
    const SubresourcePlace place = image.place_of(region.subresource);
    const PlaneLayout layout = layout_of_plane(image.info.format, place.plane);
    const auto [width, height, depth] = image.extent_at(place.mip, place.plane);
    if (region.first < depth && region.count > 0 && region.count <= depth - region.first) {
      return {.format = layout.format,
              .width = width,
              .height = height,
              .depth = static_cast<uint32_t>(region.count),
              .samples = static_cast<uint32_t>(image.info.samples),
              .row_bytes =
                  align_up(width, layout.block_width) / layout.block_width * layout.block_bytes,
              .rows = (height + layout.block_height - 1) / layout.block_height};
    }
  }
  bad_input("the capture is damaged: a copy lies outside resource {}", resource.id);
}

std::vector<Region> regions_of(const Access& access) {
  const Object& resource = *access.resource;
  if (resource.is_buffer())
    return {{resource.id, 0, access.bytes.first, access.bytes.end - access.bytes.first}};
  std::vector<Region> all;
  image_of(resource).for_each(access.part, [&](uint32_t subresource) {
    all.push_back(whole_subresource(resource, subresource));
  });
  return all;
}

Access buffer_access(Object* buffer, uint64_t offset, uint64_t size, Role role) {
  const uint64_t whole = buffer ? size_of_buffer(*buffer) : 0;
  if (offset >= whole || size == 0) return {};
  return {
      .resource = buffer, .role = role, .bytes = {offset, offset + std::min(size, whole - offset)}};
}

Access image_access(Object* image, const VkImageSubresourceRange& range, Role role) {
  if (!image) return {};
  const Image& facts = image_of(*image);
  const ImagePart part = facts.part_of(range);
  if (part.mips == 0 || part.slices == 0 || part.planes == 0) return {};
  return {.resource = image, .role = role, .part = part, .format = facts.info.format};
}

Access view_access(const Object* view, Role role) {
  if (!view) return {};
  if (const auto* texels = view->as<VkBufferViewCreateInfo>()) {
    Access access = buffer_access(object_of(texels->buffer), texels->offset, texels->range, role);
    access.format = texels->format;
    return access;
  }
  const auto& info = *view->as<VkImageViewCreateInfo>();
  Access access = image_access(object_of(info.image), info.subresourceRange, role);
  if (!access) return {};
  access.format = info.format;
  if (image_of(*access.resource).is_volume() && info.viewType != VK_IMAGE_VIEW_TYPE_3D) {
    ImagePart& part = access.part;
    const uint32_t depth = std::exchange(part.slices, info.subresourceRange.layerCount);
    part.slice = info.subresourceRange.baseArrayLayer;
    keep_within(depth, part.slice, part.slices);
  }
  return access;
}

}  // namespace fp::vk

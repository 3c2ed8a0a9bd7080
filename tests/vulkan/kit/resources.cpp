#include "kit/resources.h"

#include <algorithm>

namespace scenes {

void Buffer::write(const Words& given, uint32_t first) {
  model(given, first);
  std::ranges::copy(given, mapped + first);
}

void Buffer::model(const Words& given, uint32_t first) {
  require(first + given.size() <= words.size());
  std::ranges::copy(given, words.begin() + first);
}

Words Buffer::range(uint32_t first, uint32_t count) const {
  require(first + count <= words.size());
  return {words.begin() + first, words.begin() + first + count};
}

void Buffer::expect(const char* kind, uint32_t first, uint32_t count) const {
  scenes::expect({.kind = kind,
                  .resource = name,
                  .start = uint64_t{first} * 4,
                  .bytes = bytes_of(range(first, count ? count : words.size() - first))});
}

void model_add(Buffer& words, const Words& source, uint32_t value, uint32_t first) {
  for (uint32_t at = 0; at < 16; ++at)
    words.words[first + at] = words.words[first + at] * 3 + source[at] + value;
  words.expect("output", first, 16);
}

VkImageAspectFlags Image::aspects() const {
  switch (desc.format) {
    case VK_FORMAT_D16_UNORM:
    case VK_FORMAT_D32_SFLOAT: return VK_IMAGE_ASPECT_DEPTH_BIT;
    case VK_FORMAT_D24_UNORM_S8_UINT:
    case VK_FORMAT_D32_SFLOAT_S8_UINT:
      return VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
    default: return VK_IMAGE_ASPECT_COLOR_BIT;
  }
}

VkExtent3D Image::extent(uint32_t mip) const {
  const auto halved = [&](uint32_t side) { return std::max(1U, side >> mip); };
  return {halved(desc.extent.width), halved(desc.extent.height), halved(desc.extent.depth)};
}

VkImageSubresourceLayers Image::layers(Part part) const {
  const VkImageAspectFlags stencil = VK_IMAGE_ASPECT_STENCIL_BIT;
  return {.aspectMask = part.plane ? stencil : aspects() & ~stencil,
          .mipLevel = part.mip,
          .baseArrayLayer = part.slice,
          .layerCount = 1};
}

VkImageSubresourceRange Image::all() const {
  return {.aspectMask = aspects(),
          .levelCount = VK_REMAINING_MIP_LEVELS,
          .layerCount = VK_REMAINING_ARRAY_LAYERS};
}

uint32_t Image::width_of_word(Part part) const {
  if (part.plane) return 1;
  return desc.format == VK_FORMAT_D16_UNORM ? 2 : 4;
}

Words& Image::at(Part part) {
  const auto [width, height, depth] = extent(part.mip);
  const uint32_t texels_of_word = desc.format == VK_FORMAT_BC1_RGBA_UNORM_BLOCK ? 8 : 1;
  return parts.try_emplace(part, width * height * depth * desc.samples / texels_of_word)
      .first->second;
}

void Image::paint(VkRect2D rect, uint32_t value, Part part, uint32_t sample_mask) {
  const VkExtent3D size = extent(part.mip);
  for (uint32_t sample = 0; sample < desc.samples; ++sample) {
    if (!(sample_mask >> sample & 1)) continue;
    for (uint32_t y = rect.offset.y; y < rect.offset.y + rect.extent.height; ++y) {
      const uint32_t first = (sample * size.height + y) * size.width + rect.offset.x;
      std::fill_n(at(part).begin() + first, rect.extent.width, value);
    }
  }
}

void Image::fill(uint32_t value, Part part) { std::ranges::fill(at(part), value); }

void Image::expect(const char* kind, Part part) {
  scenes::expect({.kind = kind,
                  .resource = name,
                  .part = part,
                  .bytes = bytes_of(at(part), width_of_word(part))});
}

void model_atomic(Image& image, uint32_t product) {
  for (uint32_t texel = 0; texel < kTexels; ++texel) {
    for (uint32_t z = 0; z < 4; ++z) image.at()[texel] += product + texel % kSide + z;
  }
  image.expect("output");
}

}  // namespace scenes

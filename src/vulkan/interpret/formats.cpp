#include "vulkan/interpret/formats.h"

#include <algorithm>
#include <cstring>
#include <unordered_map>

namespace fp::vk {
namespace {

// Any other twin has the same name, but for SFLOAT and the like.
#define FP_TWIN(ours, theirs) {VK_FORMAT_##ours, DXGI_FORMAT_##theirs}
constexpr std::pair<VkFormat, DXGI_FORMAT> kTwins[] = {
    FP_TWIN(R4G4B4A4_UNORM_PACK16, A4B4G4R4_UNORM),
    FP_TWIN(A4R4G4B4_UNORM_PACK16, B4G4R4A4_UNORM),
    FP_TWIN(R5G6B5_UNORM_PACK16, B5G6R5_UNORM),
    FP_TWIN(A1R5G5B5_UNORM_PACK16, B5G5R5A1_UNORM),
    FP_TWIN(R8G8B8A8_SRGB, R8G8B8A8_UNORM_SRGB),
    FP_TWIN(B8G8R8A8_SRGB, B8G8R8A8_UNORM_SRGB),
    FP_TWIN(A8B8G8R8_UNORM_PACK32, R8G8B8A8_UNORM),
    FP_TWIN(A8B8G8R8_SNORM_PACK32, R8G8B8A8_SNORM),
    FP_TWIN(A8B8G8R8_UINT_PACK32, R8G8B8A8_UINT),
    FP_TWIN(A8B8G8R8_SINT_PACK32, R8G8B8A8_SINT),
    FP_TWIN(A8B8G8R8_SRGB_PACK32, R8G8B8A8_UNORM_SRGB),
    FP_TWIN(A2B10G10R10_UNORM_PACK32, R10G10B10A2_UNORM),
    FP_TWIN(A2B10G10R10_UINT_PACK32, R10G10B10A2_UINT),
    FP_TWIN(B10G11R11_UFLOAT_PACK32, R11G11B10_FLOAT),
    FP_TWIN(E5B9G9R9_UFLOAT_PACK32, R9G9B9E5_SHAREDEXP),
    FP_TWIN(X8_D24_UNORM_PACK32, R24_UNORM_X8_TYPELESS),
    FP_TWIN(S8_UINT, R8_UINT),
    FP_TWIN(D32_SFLOAT_S8_UINT, D32_FLOAT_S8X24_UINT),
    FP_TWIN(BC1_RGBA_UNORM_BLOCK, BC1_UNORM),
    FP_TWIN(BC1_RGBA_SRGB_BLOCK, BC1_UNORM_SRGB),
    FP_TWIN(BC2_UNORM_BLOCK, BC2_UNORM),
    FP_TWIN(BC2_SRGB_BLOCK, BC2_UNORM_SRGB),
    FP_TWIN(BC3_UNORM_BLOCK, BC3_UNORM),
    FP_TWIN(BC3_SRGB_BLOCK, BC3_UNORM_SRGB),
    FP_TWIN(BC4_UNORM_BLOCK, BC4_UNORM),
    FP_TWIN(BC4_SNORM_BLOCK, BC4_SNORM),
    FP_TWIN(BC5_UNORM_BLOCK, BC5_UNORM),
    FP_TWIN(BC5_SNORM_BLOCK, BC5_SNORM),
    FP_TWIN(BC6H_UFLOAT_BLOCK, BC6H_UF16),
    FP_TWIN(BC6H_SFLOAT_BLOCK, BC6H_SF16),
    FP_TWIN(BC7_UNORM_BLOCK, BC7_UNORM),
    FP_TWIN(BC7_SRGB_BLOCK, BC7_UNORM_SRGB),
    FP_TWIN(G8_B8R8_2PLANE_420_UNORM, NV12),
    FP_TWIN(G16_B16R16_2PLANE_420_UNORM, P016),
};
#undef FP_TWIN

std::unordered_map<VkFormat, DXGI_FORMAT> find_twins() {
  std::unordered_map<VkFormat, DXGI_FORMAT> all(std::begin(kTwins), std::end(kTwins));
  for (const api::FormatFacts& each : api::all_formats()) {
    std::string name = each.name;
    if (name.ends_with("_SFLOAT")) name.erase(name.size() - std::strlen("SFLOAT"), 1);
    if (const auto twin = format_named(name)) all.emplace(each.format, *twin);
  }
  return all;
}

}  // namespace

const api::FormatFacts& facts_of(VkFormat format) {
  static constexpr api::FormatFacts kNone;
  const auto all = api::all_formats();
  // Those of Vulkan 1.0 are numbered from 1.
  if (const size_t place = format - size_t{1}; place < all.size() && all[place].format == format)
    return all[place];
  const auto found = std::ranges::lower_bound(all, format, {}, &api::FormatFacts::format);
  return found != all.end() && found->format == format ? *found : kNone;
}

uint32_t planes_of(VkFormat format) {
  const api::FormatFacts& facts = facts_of(format);
  return facts.depth_bits > 0 && facts.has_stencil ? 2 : std::max<uint32_t>(facts.planes, 1);
}

VkImageAspectFlags aspect_of(VkFormat format, uint32_t plane) {
  const api::FormatFacts& facts = facts_of(format);
  if (facts.planes > 0) return VK_IMAGE_ASPECT_PLANE_0_BIT << plane;
  if (facts.depth_bits > 0 && plane == 0) return VK_IMAGE_ASPECT_DEPTH_BIT;
  return facts.has_stencil ? VK_IMAGE_ASPECT_STENCIL_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

uint32_t planes_with(VkFormat format, VkImageAspectFlags aspects) {
  uint32_t planes = 0;
  for (uint32_t plane = 0; plane < planes_of(format); ++plane) {
    if (aspects & (aspect_of(format, plane) | VK_IMAGE_ASPECT_COLOR_BIT)) planes |= 1U << plane;
  }
  return planes;
}

PlaneLayout layout_of_plane(VkFormat format, uint32_t plane) {
  const api::FormatFacts& facts = facts_of(format);
  PlaneLayout layout{.format = plane_layout(twin_of(format), plane).format,
                     .block_bytes = facts.block_bytes,
                     .block_width = facts.block_width,
                     .block_height = facts.block_height};
  if (plane < facts.planes) {
    layout.block_bytes = facts_of(facts.plane[plane].format).block_bytes;
    layout.subsample_x = facts.plane[plane].width_divisor;
    layout.subsample_y = facts.plane[plane].height_divisor;
  } else if (const VkImageAspectFlags aspect = aspect_of(format, plane);
             aspect != VK_IMAGE_ASPECT_COLOR_BIT) {
    layout.block_bytes = aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? 1 : facts.depth_bits == 16 ? 2 : 4;
  }
  return layout;
}

DXGI_FORMAT twin_of(VkFormat format) {
  static const auto* const twins = new auto(find_twins());  // A program may draw as it exits.
  const auto found = twins->find(format);
  return found == twins->end() ? DXGI_FORMAT_UNKNOWN : found->second;
}

std::string_view name_in_tables(VkFormat format) {
  const DXGI_FORMAT twin = twin_of(format);
  return twin == DXGI_FORMAT_UNKNOWN && format != VK_FORMAT_UNDEFINED ? facts_of(format).name
                                                                      : format_name(twin);
}

}  // namespace fp::vk

#include "vulkan/soft/views.h"

#include "vulkan/soft/chains.h"
#include "vulkan/soft/codecs.h"

namespace fp::vk::soft {
namespace {

// As cpu::View counts channels.
constexpr uint8_t kZeroChannel = 4, kOneChannel = 5;
constexpr std::array<uint8_t, 4> kOwnChannels{0, 1, 2, 3};

std::string why_not_kept(const Object& resource) {
  if (resource.is_sparse()) return "the CPU lacks sparse resources";
  const auto* const image = resource.as<VkImageCreateInfo>();
  return image && facts_of(image->format).block_bytes == 0 ? format_lack(image->format) : "";
}

void set_border(const VkSamplerCreateInfo& info, cpu::Sampler& sampler) {
  const VkBorderColor colour = info.borderColor;
  sampler.border_is_integer = std::ranges::contains(
      std::array{VK_BORDER_COLOR_INT_TRANSPARENT_BLACK, VK_BORDER_COLOR_INT_OPAQUE_BLACK,
                 VK_BORDER_COLOR_INT_OPAQUE_WHITE, VK_BORDER_COLOR_INT_CUSTOM_EXT},
      colour);
  const uint32_t one = sampler.border_is_integer ? 1 : std::bit_cast<uint32_t>(1.0F);
  const auto* const custom = find_in<VkSamplerCustomBorderColorCreateInfoEXT>(info.pNext);
  if (colour > VK_BORDER_COLOR_INT_OPAQUE_WHITE) {
    if (custom) sampler.border = std::bit_cast<cpu::U4>(custom->customBorderColor);
  } else if (colour >= VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE) {
    sampler.border = cpu::U4{one, one, one, one};
  } else if (colour >= VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK) {
    sampler.border[kAlpha] = one;
  }
}

}  // namespace

redo::Subresource described(const Objects& objects, ObjectId resource, uint32_t subresource) {
  const Object& object = objects.resource(resource);
  redo::Subresource whole{.is_buffer = object.is_buffer(), .lack = why_not_kept(object)};
  if (subresource >= (whole.is_buffer ? 1 : image_of(object).subresources()))
    bad_input("the capture is damaged: it names bytes outside resource {}", resource);
  if (!whole.is_buffer) {
    const Image& image = image_of(object);
    const api::FormatFacts& facts = facts_of(image.info.format);
    whole.shape = shape_of(object, whole_subresource(object, subresource));
    whole.layout = layout_of_plane(image.info.format, image.place_of(subresource).plane);
    whole.has_stencil = facts.has_stencil;
    whole.is_depth = facts.depth_bits > 0;
    return whole;
  }
  whole.shape = shape_of(object, {.resource = resource, .count = size_of_buffer(object)});
  if (const ObjectPtr& memory = object.place.memory) {
    whole.heap = memory->id;
    whole.heap_offset = object.place.offset;
    whole.heap_size = memory->as<VkMemoryAllocateInfo>()->allocationSize;
  }
  return whole;
}

cpu::View bytes_view(redo::Memory& memory, const Access& access) {
  cpu::View view{.resource = access.resource->id,
                 .first = access.bytes.first,
                 .lack = why_not_kept(*access.resource)};
  if (access.format != VK_FORMAT_UNDEFINED) {
    view.codec = codec_of(access.format);
    if (!view.codec || view.codec->is_compressed()) view.lack = format_lack(access.format);
  }
  if (!view.lack.empty()) return view;
  const std::span bytes = memory.bytes_of(regions_of(access)[0]);
  view.bytes = bytes.data();
  view.size = bytes.size();
  return view;
}

cpu::View texels_view(redo::Memory& memory, const Access& access, bool lazily) {
  const Object& object = *access.resource;
  const Image& image = image_of(object);
  const ImagePart& part = access.part;
  const uint32_t plane = std::countr_zero(part.planes);
  cpu::View view{.resource = object.id, .lack = why_not_kept(object)};
  const cpu::Codec* const codec = codec_of(access.format, plane);
  const PlaneLayout layout = layout_of_plane(image.info.format, plane);
  if (!codec || codec->bytes != layout.block_bytes ||
      (codec->is_compressed() && (layout.block_width != 4 || layout.block_height != 4)))
    view.lack = format_lack(access.format);
  if (!std::has_single_bit(part.planes)) view.lack = "the CPU lacks views of several planes";
  if (!view.lack.empty() || part.slices == 0) return view;
  view.codec = codec;
  view.is_volume = image.is_volume();
  view.mips = part.mips;
  view.layers = view.is_volume ? 1 : part.slices;
  view.samples = image.info.samples;
  if (hides_alpha(access.format)) view.swizzle = {0, 1, 2, kOneChannel};
  image.for_each(part, [&](uint32_t subresource) {
    Region region = whole_subresource(object, subresource);
    if (view.is_volume) {
      region.first = std::min<uint64_t>(part.slice, region.count - 1);
      region.count = std::min<uint64_t>(part.slices, region.count - region.first);
    }
    cpu::Level& level = view.levels.emplace_back(memory.level_of(region, lazily));
    if (codec->is_compressed()) return;
    // Seen through a plain format of its size, each block is a texel.
    level.width = align_up(level.width, layout.block_width) / layout.block_width;
    level.height = align_up(level.height, layout.block_height) / layout.block_height;
  });
  return view;
}

void apply_image_view(const VkImageViewCreateInfo& info, cpu::View& view) {
  if (view.lack.empty())
    view.lack =
        lack_in_chain<VkImageViewUsageCreateInfo, VkImageViewMinLodCreateInfoEXT>(info.pNext);
  if (const auto* least = find_in<VkImageViewMinLodCreateInfoEXT>(info.pNext))
    view.least_level = least->minLod - static_cast<float>(info.subresourceRange.baseMipLevel);
  const std::array<uint8_t, 4> own = view.swizzle.value_or(kOwnChannels);
  std::array<uint8_t, 4> swizzle = own;
  const auto [r, g, b, a] = info.components;
  const std::array given{r, g, b, a};
  for (const auto [channel, wanted] : std::views::zip(swizzle, given)) {
    if (wanted == VK_COMPONENT_SWIZZLE_ZERO) channel = kZeroChannel;
    if (wanted == VK_COMPONENT_SWIZZLE_ONE) channel = kOneChannel;
    if (wanted >= VK_COMPONENT_SWIZZLE_R) channel = own[(wanted - VK_COMPONENT_SWIZZLE_R) % 4];
  }
  view.swizzle = swizzle == kOwnChannels ? std::nullopt : std::optional(swizzle);
}

cpu::View sampler_view(const VkSamplerCreateInfo& info, bool may_sample_cubes) {
  constexpr float kMostAnisotropy = 16;
  const auto addressing = [](VkSamplerAddressMode mode) {
    return static_cast<cpu::Addressing>(mode + 1);
  };
  const auto* const reduces = find_in<VkSamplerReductionModeCreateInfo>(info.pNext);
  const VkSamplerReductionMode reduction =
      reduces ? reduces->reductionMode : VK_SAMPLER_REDUCTION_MODE_WEIGHTED_AVERAGE;
  cpu::View view{
      .sampler = {.linear_when_small = info.minFilter == VK_FILTER_LINEAR,
                  .linear_when_large = info.magFilter == VK_FILTER_LINEAR,
                  .linear_between_mips = info.mipmapMode == VK_SAMPLER_MIPMAP_MODE_LINEAR,
                  .in_texels = info.unnormalizedCoordinates != VK_FALSE,
                  .reduction = reduction == VK_SAMPLER_REDUCTION_MODE_MIN ? cpu::Reduction::Least
                               : reduction == VK_SAMPLER_REDUCTION_MODE_MAX
                                   ? cpu::Reduction::Greatest
                                   : cpu::Reduction::Average,
                  .comparison = static_cast<cpu::Comparison>(info.compareOp + 1),
                  .addressing = {addressing(info.addressModeU), addressing(info.addressModeV),
                                 addressing(info.addressModeW)},
                  .anisotropy =
                      info.anisotropyEnable && info.maxAnisotropy > 1
                          ? static_cast<uint32_t>(std::min(info.maxAnisotropy, kMostAnisotropy))
                          : 1,
                  .bias = info.mipLodBias,
                  .least_level = info.minLod,
                  .greatest_level = info.maxLod},
      .lack =
          lack_in_chain<VkSamplerReductionModeCreateInfo, VkSamplerCustomBorderColorCreateInfoEXT,
                        VkSamplerBorderColorComponentMappingCreateInfoEXT>(info.pNext)};
  set_border(info, view.sampler);
  if (info.minFilter > VK_FILTER_LINEAR || info.magFilter > VK_FILTER_LINEAR)
    view.lack = "the CPU lacks cubic filters";
  if (may_sample_cubes && (info.flags & VK_SAMPLER_CREATE_NON_SEAMLESS_CUBE_MAP_BIT_EXT))
    view.lack = "the CPU lacks cube maps with seams";
  return view;
}

cpu::BoundBuffer bound_buffer(redo::Memory& memory, const Access& access) {
  if (!access) return {};
  return {.bytes = memory.bytes_of(regions_of(access)[0]),
          .resource = access.resource->id,
          .first = access.bytes.first};
}

cpu::View target_view(redo::Memory& memory, const Access& access, bool lazily) {
  cpu::View view = texels_view(memory, access, lazily);
  if (!view.lack.empty()) unknowable("{}", view.lack);
  if (view.levels.empty() || view.codec->is_compressed())
    unknowable("the CPU lacks targets that are empty, or compressed");
  return view;
}

}  // namespace fp::vk::soft

#include "d3d12/soft/views.h"

#include <cmath>
#include "base/error.h"
#include "base/text.h"
#include "d3d12/interpret/subresources.h"
#include "d3d12/interpret/views.h"

namespace fp::soft {
namespace {

// From the view's first mip.
float least_level_of(const D3D12_SHADER_RESOURCE_VIEW_DESC& view) {
  const auto of = [](const auto& texture) {
    return texture.ResourceMinLODClamp - static_cast<float>(texture.MostDetailedMip);
  };
  switch (view.ViewDimension) {
    case D3D12_SRV_DIMENSION_TEXTURE1D: return of(view.Texture1D);
    case D3D12_SRV_DIMENSION_TEXTURE1DARRAY: return of(view.Texture1DArray);
    case D3D12_SRV_DIMENSION_TEXTURE2D: return of(view.Texture2D);
    case D3D12_SRV_DIMENSION_TEXTURE2DARRAY: return of(view.Texture2DArray);
    case D3D12_SRV_DIMENSION_TEXTURE3D: return of(view.Texture3D);
    case D3D12_SRV_DIMENSION_TEXTURECUBE: return of(view.TextureCube);
    case D3D12_SRV_DIMENSION_TEXTURECUBEARRAY: return of(view.TextureCubeArray);
    default: return 0;
  }
}

std::optional<std::array<uint8_t, 4>> swizzle_of(const D3D12_SHADER_RESOURCE_VIEW_DESC& view) {
  const bool is_stencil = view.Format == DXGI_FORMAT_X24_TYPELESS_G8_UINT ||
                          view.Format == DXGI_FORMAT_X32_TYPELESS_G8X24_UINT;
  std::array<uint8_t, 4> swizzle{};
  for (uint32_t i = 0; i < swizzle.size(); ++i) {
    swizzle[i] = view.Shader4ComponentMapping >> D3D12_SHADER_COMPONENT_MAPPING_SHIFT * i &
                 D3D12_SHADER_COMPONENT_MAPPING_MASK;
    // A stencil's plane has one channel, which the view calls its second.
    if (is_stencil && swizzle[i] == 1) swizzle[i] = 0;
  }
  return swizzle == std::array<uint8_t, 4>{0, 1, 2, 3} ? std::nullopt : std::optional(swizzle);
}

std::string format_lack(DXGI_FORMAT format) {
  return text("the CPU lacks the format {}", format_name(format));
}

}  // namespace

cpu::Sampler sampler_of(const D3D12_SAMPLER_DESC2& desc) {
  const auto filter = static_cast<uint32_t>(desc.Filter);
  const auto is_linear = [filter](uint32_t shift) {
    return (filter >> shift & D3D12_FILTER_TYPE_MASK) != 0;
  };
  const auto addressing = [](D3D12_TEXTURE_ADDRESS_MODE mode) {
    return static_cast<cpu::Addressing>(mode);
  };
  cpu::Sampler sampler{
      .linear_when_small = is_linear(D3D12_MIN_FILTER_SHIFT),
      .linear_when_large = is_linear(D3D12_MAG_FILTER_SHIFT),
      .linear_between_mips = is_linear(D3D12_MIP_FILTER_SHIFT),
      .in_texels = (desc.Flags & D3D12_SAMPLER_FLAG_NON_NORMALIZED_COORDINATES) != 0,
      .reduction = static_cast<cpu::Reduction>(filter >> D3D12_FILTER_REDUCTION_TYPE_SHIFT &
                                               D3D12_FILTER_REDUCTION_TYPE_MASK),
      .comparison = static_cast<cpu::Comparison>(desc.ComparisonFunc),
      .addressing = {addressing(desc.AddressU), addressing(desc.AddressV),
                     addressing(desc.AddressW)},
      .anisotropy = filter & D3D12_ANISOTROPIC_FILTERING_BIT
                        ? std::min<uint32_t>(desc.MaxAnisotropy, D3D12_MAX_MAXANISOTROPY)
                        : 1,
      .bias = desc.MipLODBias,
      .least_level = desc.MinLOD,
      .greatest_level = desc.MaxLOD,
      .border_is_integer = (desc.Flags & D3D12_SAMPLER_FLAG_UINT_BORDER_COLOR) != 0};
  std::memcpy(&sampler.border, desc.UintBorderColor, sizeof sampler.border);
  return sampler;
}

cpu::View Views::at_address(uint64_t address, uint64_t size) {
  const std::optional<BufferPlace> place = objects_.locate(address);
  const TrackedResource* buffer = place ? objects_.resource(place->buffer) : nullptr;
  if (!buffer) return {.fault = address == 0 ? cpu::Fault::None : cpu::Fault::Dead};
  cpu::View view{
      .resource = place->buffer, .first = place->offset, .lack = why_not_kept(buffer->info)};
  if (!view.lack.empty()) return view;
  const std::span bytes = memory_.bytes_of(
      {view.resource, 0, view.first, std::min(size, buffer->info.desc.Width - view.first)});
  view.bytes = bytes.data();
  view.size = bytes.size();
  return view;
}

cpu::BoundBuffer Views::buffer_at(uint64_t address, uint64_t size) {
  const cpu::View view = at_address(address, size);
  if (!view.lack.empty()) unknowable("{}", view.lack);
  return {.bytes = {view.bytes, view.size}, .resource = view.resource, .first = view.first};
}

cpu::View Views::of(const Descriptor& descriptor, bool lazily, uint32_t plane) {
  if (descriptor.kind == DescriptorKind::Sampler)
    return {.sampler = sampler_of(descriptor.sampler)};
  if (descriptor.kind == DescriptorKind::Cbv)
    return descriptor.has_desc
               ? at_address(descriptor.cbv.BufferLocation, descriptor.cbv.SizeInBytes)
               : cpu::View{};
  if (structure_in(descriptor)) return {.lack = "the CPU lacks rays"};
  cpu::View view{.resource = descriptor.resource};
  const TrackedResource* resource = objects_.resource(descriptor.resource);
  if (!resource) {
    view.fault = descriptor.resource == ObjectId::None ? cpu::Fault::None : cpu::Fault::Dead;
    return view;
  }
  view.lack = why_not_kept(resource->info);
  if (!view.lack.empty()) return view;
  const bool is_read = descriptor.kind == DescriptorKind::Srv;
  if (is_read && descriptor.has_desc) {
    view.swizzle = swizzle_of(descriptor.srv);
    view.least_level = std::round(least_level_of(descriptor.srv) * 256) / 256;
  }
  is_buffer(resource->info.desc) ? add_bytes(resource->info, descriptor, view)
                                 : add_levels(resource->info, descriptor, lazily,
                                              is_read ? plane_seen(descriptor) : plane, view);
  return view;
}

void Views::add_bytes(const ResourceInfo& info, const Descriptor& descriptor, cpu::View& view) {
  const DXGI_FORMAT format = view_format(descriptor);
  // A raw or a structured view that is cleared, or read as typed, is one of words.
  view.codec = cpu::Codec::of(format == DXGI_FORMAT_UNKNOWN || format == DXGI_FORMAT_R32_TYPELESS
                                  ? DXGI_FORMAT_R32_UINT
                                  : format);
  if (!view.codec || view.codec->is_compressed()) view.lack = format_lack(format);
  visit_regions(descriptor, info.desc, [&](const Region& region) {
    view.bytes = memory_.bytes_of(region).data();
    view.size = region.count;
    view.first = region.first;
  });
  const TrackedResource* counter =
      has_counter(descriptor) ? objects_.resource(descriptor.second) : nullptr;
  const uint64_t first = descriptor.uav.Buffer.CounterOffsetInBytes;
  const std::optional<Region> region =
      counter ? buffer_region(descriptor.second, counter->info.desc, first, kWord) : std::nullopt;
  if (!region || region->count < kWord || (first + counter->info.heap_offset) % kWord != 0) return;
  view.counter = memory_.bytes_of(*region).data();
  view.counter_resource = descriptor.second;
  view.counter_first = first;
}

void Views::add_levels(const ResourceInfo& info, const Descriptor& descriptor, bool lazily,
                       uint32_t plane, cpu::View& view) {
  std::optional<uint32_t> last_layer;
  const bool has_planes =
      descriptor.kind == DescriptorKind::Srv || descriptor.kind == DescriptorKind::Dsv;
  visit_regions(descriptor, info.desc, [&](const Region& region) {
    const SubresourcePlace place = place_of(info.desc, region.subresource);
    if (has_planes ? place.plane != plane
                   : !view.levels.empty() &&
                         place.plane != place_of(info.desc, view.levels[0].subresource).plane)
      return;
    view.layers += std::exchange(last_layer, place.slice) != place.slice;
    view.levels.push_back(memory_.level_of(region, lazily));
  });
  if (view.levels.empty()) return;
  view.mips = view.levels.size() / view.layers;
  view.samples = std::max(info.desc.SampleDesc.Count, 1U);
  view.is_volume = info.desc.Dimension == D3D12_RESOURCE_DIMENSION_TEXTURE3D;
  const DXGI_FORMAT format =
      reading_format(info.desc, view.levels[0].subresource, view_format(descriptor));
  view.codec = cpu::Codec::of(format);
  if (!view.codec) {
    view.lack = format_lack(format);
    view.levels.clear();
    view.mips = view.layers = 0;
    return;
  }
  // Seen through a plain format of its size, each block is a texel.
  const cpu::Codec* plain = cpu::Codec::of(view_format(descriptor));
  if (!view.codec->is_compressed() || !plain || plain->is_compressed() ||
      plain->bytes != view.codec->bytes)
    return;
  view.codec = plain;
  for (cpu::Level& level : view.levels)
    std::tie(level.width, level.height) = std::pair((level.width + 3) / 4, (level.height + 3) / 4);
}

}  // namespace fp::soft

#include "d3d12/probe/scratch.h"

#include "d3d12/interpret/subresources.h"
#include "d3d12/interpret/views.h"
#include "format/texel_format.h"

namespace fp::probe {
namespace {

// Slice by slice, within each plane.
std::array<std::vector<Region>, 2> slices_in(const Descriptor& view,
                                             const D3D12_RESOURCE_DESC& desc) {
  std::array<std::vector<Region>, 2> planes;
  visit_regions(view, desc, [&](const Region& region) {
    std::vector<Region>& slices =
        planes[has_stencil(desc.Format) ? place_of(desc, region.subresource).plane : 0];
    for (uint64_t z = 0; z < region.count; ++z)
      slices.push_back({region.resource, region.subresource, region.first + z});
  });
  return planes;
}

}  // namespace

// Only an exception leaves calls that may still name it.
Scratch::~Scratch() {
  if (!bench_.tape().has_calls() && !bench_.objects().runner().stalled())
    bench_.objects().remove(id_);
}

Region Scratch::region(uint32_t layer, uint32_t plane) const {
  return whole_subresource(id_, desc_, subresource_at(desc_, {.slice = layer, .plane = plane}));
}

Descriptor Scratch::view() const {
  return {.kind = has_stencil(desc_.Format) ? DescriptorKind::Dsv : DescriptorKind::Rtv,
          .resource = id_};
}

void Scratch::borrow(D3D12_RESOURCE_STATES state) const {
  for (uint32_t index = 0; index < subresource_count(desc_); ++index)
    bench_.tape().borrow({id_, index, state});
}

void Scratch::borrow_as_target() const { borrow(target_use(view()).state); }

std::optional<TargetPlace> place_among(BenchObjects& objects, const DrawSetting& setting,
                                       const Region& slice) {
  std::optional<TargetPlace> found;
  for (const auto [slot, view] : std::views::enumerate(setting.targets)) {
    const TrackedResource* target = objects.resource(view.resource);
    const bool is_depth = view.kind == DescriptorKind::Dsv;
    if (!target || (view.resource != slice.resource && !(found && is_depth))) continue;
    const D3D12_RESOURCE_DESC& desc = target->info.desc;
    const auto planes = slices_in(view, desc);
    for (const std::vector<Region>& slices : planes) {
      const auto at = std::ranges::find(slices, slice);
      if (at == slices.end()) continue;
      found = TargetPlace{
          .slot = static_cast<size_t>(slot),
          .layer = static_cast<uint32_t>(at - slices.begin()),
          .layers = static_cast<uint32_t>(slices.size()),
          .samples = desc.SampleDesc.Count,
          .shape = shape_of(desc, slice),
          .format = view_format(view) == DXGI_FORMAT_UNKNOWN ? desc.Format : view_format(view),
          .is_depth = is_depth};
    }
    if (!found || !is_depth) continue;
    if (found->layer < planes[0].size()) found->depth = planes[0][found->layer];
    if (found->layer < planes[1].size()) found->stencil = planes[1][found->layer];
  }
  return found;
}

D3D12_RESOURCE_DESC scratch_target(const TargetPlace& place, DXGI_FORMAT format, uint32_t width,
                                   uint32_t height) {
  return {.Dimension = D3D12_RESOURCE_DIMENSION_TEXTURE2D,
          .Width = width,
          .Height = height,
          .DepthOrArraySize = static_cast<UINT16>(place.layers),
          .MipLevels = 1,
          .Format = format,
          .SampleDesc = {.Count = place.samples},
          .Flags = has_stencil(format) ? D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL
                                       : D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET};
}

DXGI_FORMAT with_stencil(DXGI_FORMAT format) {
  const bool is_fixed = format == DXGI_FORMAT_D24_UNORM_S8_UINT || format == DXGI_FORMAT_D16_UNORM;
  return is_fixed ? DXGI_FORMAT_D24_UNORM_S8_UINT : DXGI_FORMAT_D32_FLOAT_S8X24_UINT;
}

double depth_in(ByteView texel, DXGI_FORMAT plane_format) {
  if (texel.size() == sizeof(uint16_t)) return value_in<uint16_t>(texel) / double{UINT16_MAX};
  return plane_format == DXGI_FORMAT_R24_UNORM_X8_TYPELESS
             ? value_in<uint32_t>(texel) / double{kDeepest24}
             : value_in<float>(texel);
}

}  // namespace fp::probe

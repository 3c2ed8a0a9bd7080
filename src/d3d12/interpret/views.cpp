#include "d3d12/interpret/views.h"

#include <algorithm>

#include "d3d12/interpret/subresources.h"
#include "format/texel_format.h"

namespace fp {
namespace {

constexpr uint32_t kRest = UINT32_MAX;

struct Span {
  uint32_t first = 0;
  uint32_t count = kRest;

  uint32_t end(uint64_t limit) const { return std::min(uint64_t{first} + count, limit); }
};

struct Cover {
  Span mips{0, 1};
  Span slices;
  Span planes;
  Span depth;
};

// The views' descriptions name their members alike, so one function reads them all. `slices` is
// for a view that is not an array.
template <class Dimension>
Cover cover_of(const Dimension& view, Span slices = {0, 1}) {
  Cover cover{.slices = slices};
  if constexpr (requires { view.MipSlice; }) cover.mips = {view.MipSlice, 1};
  if constexpr (requires { view.MipLevels; }) cover.mips = {view.MostDetailedMip, view.MipLevels};
  if constexpr (requires { view.ArraySize; }) cover.slices = {view.FirstArraySlice, view.ArraySize};
  if constexpr (requires { view.NumCubes; }) {
    const auto faces = std::min<uint64_t>(view.NumCubes * uint64_t{6}, kRest);
    cover.slices = {view.First2DArrayFace, static_cast<uint32_t>(faces)};
  }
  if constexpr (requires { view.WSize; }) cover.depth = {view.FirstWSlice, view.WSize};
  // A shader resource view covers all planes here, since its format can pick the stencil too.
  if constexpr (requires { view.PlaneSlice + view.MipSlice; }) cover.planes = {view.PlaneSlice, 1};
  return cover;
}

constexpr Cover kNothing{.mips = {0, 0}};

Cover srv_cover(const D3D12_SHADER_RESOURCE_VIEW_DESC& view) {
  switch (view.ViewDimension) {
    case D3D12_SRV_DIMENSION_TEXTURE1D: return cover_of(view.Texture1D);
    case D3D12_SRV_DIMENSION_TEXTURE1DARRAY: return cover_of(view.Texture1DArray);
    case D3D12_SRV_DIMENSION_TEXTURE2D: return cover_of(view.Texture2D);
    case D3D12_SRV_DIMENSION_TEXTURE2DARRAY: return cover_of(view.Texture2DArray);
    case D3D12_SRV_DIMENSION_TEXTURE2DMS: return cover_of(view.Texture2DMS);
    case D3D12_SRV_DIMENSION_TEXTURE2DMSARRAY: return cover_of(view.Texture2DMSArray);
    case D3D12_SRV_DIMENSION_TEXTURE3D: return cover_of(view.Texture3D);
    case D3D12_SRV_DIMENSION_TEXTURECUBE: return cover_of(view.TextureCube, {0, 6});
    case D3D12_SRV_DIMENSION_TEXTURECUBEARRAY: return cover_of(view.TextureCubeArray);
    default: return kNothing;
  }
}

Cover uav_cover(const D3D12_UNORDERED_ACCESS_VIEW_DESC& view) {
  switch (view.ViewDimension) {
    case D3D12_UAV_DIMENSION_TEXTURE1D: return cover_of(view.Texture1D);
    case D3D12_UAV_DIMENSION_TEXTURE1DARRAY: return cover_of(view.Texture1DArray);
    case D3D12_UAV_DIMENSION_TEXTURE2D: return cover_of(view.Texture2D);
    case D3D12_UAV_DIMENSION_TEXTURE2DARRAY: return cover_of(view.Texture2DArray);
    case D3D12_UAV_DIMENSION_TEXTURE2DMS: return cover_of(view.Texture2DMS);
    case D3D12_UAV_DIMENSION_TEXTURE2DMSARRAY: return cover_of(view.Texture2DMSArray);
    case D3D12_UAV_DIMENSION_TEXTURE3D: return cover_of(view.Texture3D);
    default: return kNothing;
  }
}

Cover rtv_cover(const D3D12_RENDER_TARGET_VIEW_DESC& view) {
  switch (view.ViewDimension) {
    case D3D12_RTV_DIMENSION_TEXTURE1D: return cover_of(view.Texture1D);
    case D3D12_RTV_DIMENSION_TEXTURE1DARRAY: return cover_of(view.Texture1DArray);
    case D3D12_RTV_DIMENSION_TEXTURE2D: return cover_of(view.Texture2D);
    case D3D12_RTV_DIMENSION_TEXTURE2DARRAY: return cover_of(view.Texture2DArray);
    case D3D12_RTV_DIMENSION_TEXTURE2DMS: return cover_of(view.Texture2DMS);
    case D3D12_RTV_DIMENSION_TEXTURE2DMSARRAY: return cover_of(view.Texture2DMSArray);
    case D3D12_RTV_DIMENSION_TEXTURE3D: return cover_of(view.Texture3D);
    default: return kNothing;
  }
}

Cover dsv_cover(const D3D12_DEPTH_STENCIL_VIEW_DESC& view) {
  switch (view.ViewDimension) {
    case D3D12_DSV_DIMENSION_TEXTURE1D: return cover_of(view.Texture1D);
    case D3D12_DSV_DIMENSION_TEXTURE1DARRAY: return cover_of(view.Texture1DArray);
    case D3D12_DSV_DIMENSION_TEXTURE2D: return cover_of(view.Texture2D);
    case D3D12_DSV_DIMENSION_TEXTURE2DARRAY: return cover_of(view.Texture2DArray);
    case D3D12_DSV_DIMENSION_TEXTURE2DMS: return cover_of(view.Texture2DMS);
    case D3D12_DSV_DIMENSION_TEXTURE2DMSARRAY: return cover_of(view.Texture2DMSArray);
    default: return kNothing;
  }
}

Cover texture_cover(const Descriptor& view) {
  switch (view.kind) {
    case DescriptorKind::Srv: return view.has_desc ? srv_cover(view.srv) : Cover{.mips = {}};
    case DescriptorKind::Uav: return view.has_desc ? uav_cover(view.uav) : Cover{};
    case DescriptorKind::Feedback: return Cover{.mips = {}};
    case DescriptorKind::Rtv: return view.has_desc ? rtv_cover(view.rtv) : Cover{};
    case DescriptorKind::Dsv: return view.has_desc ? dsv_cover(view.dsv) : Cover{};
    default: return kNothing;
  }
}

template <class View>
std::optional<Region> element_region(ObjectId id, const D3D12_RESOURCE_DESC& desc,
                                     const View& view) {
  uint64_t size = plane_layout(view.Format, 0).block_bytes;
  if constexpr (requires { view.Buffer.StructureByteStride; }) {
    if (view.Format == DXGI_FORMAT_UNKNOWN) size = view.Buffer.StructureByteStride;
  }
  if (view.Buffer.FirstElement >= desc.Width) return {};
  return buffer_region(id, desc, view.Buffer.FirstElement * size, view.Buffer.NumElements * size);
}

std::optional<Region> viewed_bytes(const Descriptor& view, const D3D12_RESOURCE_DESC& desc) {
  if (!view.has_desc) return whole_subresource(view.resource, desc, 0);
  if (view.kind == DescriptorKind::Srv) return element_region(view.resource, desc, view.srv);
  if (view.kind == DescriptorKind::Uav) return element_region(view.resource, desc, view.uav);
  if (view.kind == DescriptorKind::Rtv) return element_region(view.resource, desc, view.rtv);
  return std::nullopt;
}

}  // namespace

std::optional<Region> buffer_region(ObjectId id, const D3D12_RESOURCE_DESC& desc, uint64_t offset,
                                    uint64_t size) {
  if (!is_buffer(desc) || offset >= desc.Width || size == 0) return {};
  return Region{id, 0, offset, std::min<uint64_t>(size, desc.Width - offset)};
}

void visit_regions(const Descriptor& view, const D3D12_RESOURCE_DESC& desc,
                   const std::function<void(const Region&)>& visit) {
  if (is_buffer(desc)) {
    if (const std::optional<Region> region = viewed_bytes(view, desc)) visit(*region);
    return;
  }
  const Cover cover = texture_cover(view);
  const uint32_t end_plane = cover.planes.end(plane_count(desc.Format));
  for (auto plane = cover.planes.first; plane < end_plane; ++plane) {
    for (auto slice = cover.slices.first; slice < cover.slices.end(array_size(desc)); ++slice) {
      for (auto mip = cover.mips.first; mip < cover.mips.end(desc.MipLevels); ++mip) {
        const uint32_t subresource = subresource_at(desc, {mip, slice, plane});
        const uint32_t end = cover.depth.end(whole_subresource({}, desc, subresource).count);
        if (cover.depth.first >= end) continue;
        visit({view.resource, subresource, cover.depth.first, end - cover.depth.first});
      }
    }
  }
}

bool is_read_only_plane(const Descriptor& view, uint32_t plane) {
  return view.kind == DescriptorKind::Dsv && view.has_desc &&
         (view.dsv.Flags &
          (plane == 0 ? D3D12_DSV_FLAG_READ_ONLY_DEPTH : D3D12_DSV_FLAG_READ_ONLY_STENCIL));
}

uint32_t plane_seen(const Descriptor& view) {
  if (!view.has_desc) return 0;
  const D3D12_SHADER_RESOURCE_VIEW_DESC& srv = view.srv;
  if (srv.Format == DXGI_FORMAT_X24_TYPELESS_G8_UINT ||
      srv.Format == DXGI_FORMAT_X32_TYPELESS_G8X24_UINT) {
    return 1;
  }
  if (srv.ViewDimension == D3D12_SRV_DIMENSION_TEXTURE2D) return srv.Texture2D.PlaneSlice;
  return srv.ViewDimension == D3D12_SRV_DIMENSION_TEXTURE2DARRAY ? srv.Texture2DArray.PlaneSlice
                                                                 : 0;
}

DXGI_FORMAT view_format(const Descriptor& view) {
  switch (view.has_desc ? view.kind : DescriptorKind::Unwritten) {
    case DescriptorKind::Srv: return view.srv.Format;
    case DescriptorKind::Uav: return view.uav.Format;
    case DescriptorKind::Rtv: return view.rtv.Format;
    case DescriptorKind::Dsv: return view.dsv.Format;
    default: return DXGI_FORMAT_UNKNOWN;
  }
}

DXGI_FORMAT reading_format(const D3D12_RESOURCE_DESC& desc, uint32_t subresource,
                           DXGI_FORMAT view) {
  if (is_buffer(desc)) return DXGI_FORMAT_UNKNOWN;
  const PlaneLayout own = plane_layout(desc.Format, place_of(desc, subresource).plane);
  const PlaneLayout seen = plane_layout(view, 0);
  const bool fits = !has_stencil(desc.Format) && seen.block_bytes == own.block_bytes &&
                    seen.block_width == own.block_width;
  return fits ? seen.format : own.format;
}

bool has_counter(const Descriptor& view) {
  return view.kind == DescriptorKind::Uav && view.has_desc &&
         view.uav.ViewDimension == D3D12_UAV_DIMENSION_BUFFER && view.second != ObjectId::None;
}

uint64_t structure_in(const Descriptor& view) {
  const bool traced =
      view.kind == DescriptorKind::Srv && view.has_desc &&
      view.srv.ViewDimension == D3D12_SRV_DIMENSION_RAYTRACING_ACCELERATION_STRUCTURE;
  return traced ? view.srv.RaytracingAccelerationStructure.Location : 0;
}

}  // namespace fp

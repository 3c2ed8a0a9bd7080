#include "d3d12/player/texture_copy.h"

#include <numeric>

#include "base/error.h"
#include "d3d12/interpret/subresources.h"
#include "format/texel_format.h"

namespace fp {

TextureCopy::TextureCopy(ID3D12Device* device, CopyQuirks quirks, const D3D12_RESOURCE_DESC& desc,
                         const Region& region)
    : rows_{.shape = shape_of(desc, region)}, index_(copy_index(quirks, desc, region.subresource)) {
  if (quirks.libvkd3d && has_stencil(desc.Format)) {
    if (quirks.skips_depth24 && typeless_format(desc.Format) == DXGI_FORMAT_R24G8_TYPELESS) {
      runtime_failed("Wine's runtime cannot copy {} on this driver; use vkd3d-proton",
                     format_name(desc.Format));
    }
    choose_plane_by_format(desc.Format, place_of(desc, region.subresource).plane);
  } else {
    ask_for_footprint(device, desc, region.subresource);
  }
  const Shape& shape = rows_.shape;
  if (has_odd_texels(shape)) {
    // Vulkan counts a pitch in texels, and wants the first row at a whole number of them.
    rows_.row_pitch = footprint_.RowPitch = static_cast<UINT>(
        align_up(shape.row_bytes, std::lcm(kOddTexelBytes, D3D12_TEXTURE_DATA_PITCH_ALIGNMENT)));
    rows_.offset_multiple = std::lcm(kOddTexelBytes, D3D12_TEXTURE_DATA_PLACEMENT_ALIGNMENT);
  }
  rows_.layer_pitch = rows_.row_pitch * shape.rows;
  if (shape.depth == footprint_.Depth) return;

  footprint_.Depth = shape.depth;
  slices_ = {.front = static_cast<UINT>(region.first),
             .right = quirks.libvkd3d ? static_cast<UINT>(shape.width) : footprint_.Width,
             .bottom = quirks.libvkd3d ? shape.height : footprint_.Height,
             .back = static_cast<UINT>(region.first + region.count)};
}

void TextureCopy::ask_for_footprint(ID3D12Device* device, const D3D12_RESOURCE_DESC& desc,
                                    uint32_t subresource) {
  D3D12_PLACED_SUBRESOURCE_FOOTPRINT placed{};
  UINT row_count = 0;
  UINT64 row_bytes = 0;
  device->GetCopyableFootprints(&desc, subresource, 1, 0, &placed, &row_count, &row_bytes, nullptr);
  if (row_count != rows_.shape.rows || row_bytes != rows_.shape.row_bytes) {
    runtime_failed(
        "the runtime lays out subresource {} of a {} texture as {} rows of {} bytes, not {} of {}; "
        "try another runtime",
        subresource, format_name(desc.Format), row_count, row_bytes, rows_.shape.rows,
        rows_.shape.row_bytes);
  }
  footprint_ = placed.Footprint;
  rows_.row_pitch = footprint_.RowPitch;
}

// libvkd3d takes the plane from the footprint's format. It turns the pitch into texels by the size
// of both planes together, and Vulkan then lays out the one plane at its own size.
void TextureCopy::choose_plane_by_format(DXGI_FORMAT format, uint32_t plane) {
  const bool narrow = typeless_format(format) == DXGI_FORMAT_R24G8_TYPELESS;
  const DXGI_FORMAT depth =
      narrow ? DXGI_FORMAT_R24_UNORM_X8_TYPELESS : DXGI_FORMAT_R32_FLOAT_X8X24_TYPELESS;
  const DXGI_FORMAT stencil =
      narrow ? DXGI_FORMAT_X24_TYPELESS_G8_UINT : DXGI_FORMAT_X32_TYPELESS_G8X24_UINT;
  rows_.row_pitch = align_up(rows_.shape.row_bytes, D3D12_TEXTURE_DATA_PITCH_ALIGNMENT);
  const uint64_t pitch_in_texels = rows_.row_pitch / plane_layout(format, plane).block_bytes;
  footprint_ = {.Format = plane == 0 ? depth : stencil,
                .Width = static_cast<UINT>(rows_.shape.width),
                .Height = rows_.shape.height,
                .Depth = 1,
                .RowPitch = static_cast<UINT>(pitch_in_texels * (narrow ? 4 : 8))};
}

D3D12_TEXTURE_COPY_LOCATION TextureCopy::buffer_location() const {
  return {.pResource = rows_.buffer,
          .Type = D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT,
          .PlacedFootprint = {rows_.offset, footprint_}};
}

void TextureCopy::read(ID3D12GraphicsCommandList* list, ID3D12Resource* texture) const {
  const D3D12_TEXTURE_COPY_LOCATION from = texture_location(texture, index_);
  const D3D12_TEXTURE_COPY_LOCATION to = buffer_location();
  list->CopyTextureRegion(&to, 0, 0, 0, &from, slices_ ? &*slices_ : nullptr);
}

void TextureCopy::write(ID3D12GraphicsCommandList* list, ID3D12Resource* texture) const {
  const D3D12_TEXTURE_COPY_LOCATION from = buffer_location();
  const D3D12_TEXTURE_COPY_LOCATION to = texture_location(texture, index_);
  list->CopyTextureRegion(&to, 0, 0, slices_ ? slices_->front : 0, &from, nullptr);
}

}  // namespace fp

// The copy between a staging buffer and a region of a texture with one sample.
#pragma once

#include <optional>

#include "d3d12/player/copy_quirks.h"
#include "d3d12/player/staging_arena.h"

namespace fp {

class TextureCopy {
 public:
  // Throws an Error if the runtime cannot copy the region.
  TextureCopy(ID3D12Device* device, CopyQuirks quirks, const D3D12_RESOURCE_DESC& desc,
              const Region& region);

  // To be placed before either copy is recorded.
  StagedRows& rows() { return rows_; }

  void read(ID3D12GraphicsCommandList* list, ID3D12Resource* texture) const;
  void write(ID3D12GraphicsCommandList* list, ID3D12Resource* texture) const;

 private:
  void ask_for_footprint(ID3D12Device* device, const D3D12_RESOURCE_DESC& desc,
                         uint32_t subresource);
  void choose_plane_by_format(DXGI_FORMAT format, uint32_t plane);
  D3D12_TEXTURE_COPY_LOCATION buffer_location() const;

  StagedRows rows_;
  uint32_t index_;
  D3D12_SUBRESOURCE_FOOTPRINT footprint_{};
  std::optional<D3D12_BOX> slices_;  // Empty for a whole subresource.
};

}  // namespace fp

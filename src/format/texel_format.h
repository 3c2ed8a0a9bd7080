// What each texel format is called, and how its planes lie in memory.
#pragma once

#include <directx/dxgiformat.h>

#include <cstdint>
#include <optional>
#include <string_view>

#include "format/ids.h"

namespace fp {

// One plane, as a copy to a buffer lays it out.
struct PlaneLayout {
  // How to read it. Depth is R32_FLOAT, R16_UNORM or R24_UNORM_X8_TYPELESS, and stencil is R8_UINT.
  // A format with one plane and no depth is itself.
  DXGI_FORMAT format = DXGI_FORMAT_UNKNOWN;
  uint32_t block_bytes = 0;  // 0 if the format has no known layout.
  uint32_t block_width = 1;
  uint32_t block_height = 1;
  uint32_t subsample_x = 1;  // A chroma plane is smaller than its image by these factors.
  uint32_t subsample_y = 1;
};

uint32_t plane_count(DXGI_FORMAT format);
PlaneLayout plane_layout(DXGI_FORMAT format, uint32_t plane);

// Whether it is one of the formats that hold both depth and stencil, typeless or not.
bool has_stencil(DXGI_FORMAT format);

// The typeless format of its family, or itself where the family has none.
DXGI_FORMAT typeless_format(DXGI_FORMAT format);

// Without the prefix, as R8G8B8A8_UNORM. "UNKNOWN" for a number that names no format.
std::string_view format_name(DXGI_FORMAT format);
std::optional<DXGI_FORMAT> format_named(std::string_view name);
inline DXGI_FORMAT format_or_unknown(std::string_view name) {
  return format_named(name).value_or(DXGI_FORMAT_UNKNOWN);
}

}  // namespace fp

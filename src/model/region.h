// A part of a resource that is copied as one piece, and how its bytes are stored.
#pragma once

#include <directx/dxgiformat.h>

#include "format/ids.h"
#include "format/packing.h"

namespace fp {

// `first` and `count` are bytes of a buffer, or slices of a volume. Other textures have 0 and 1.
struct Region {
  ObjectId resource = ObjectId::None;
  uint32_t subresource = 0;
  uint64_t first = 0;
  uint64_t count = 1;

  auto operator<=>(const Region&) const = default;
  FP_FIELDS(resource, subresource, first, count)
};

struct SubresourcePlace {
  uint32_t mip = 0;
  uint32_t slice = 0;
  uint32_t plane = 0;
};

// A region is stored sample by sample, then slice by slice, with its rows tightly packed. A buffer
// is one row.
struct Shape {
  DXGI_FORMAT format = DXGI_FORMAT_UNKNOWN;  // The plane's own.
  uint64_t width = 0;
  uint32_t height = 1;
  uint32_t depth = 1;
  uint32_t samples = 1;
  uint64_t row_bytes = 0;  // 0 if the format has no known layout.
  uint32_t rows = 1;

  uint64_t bytes() const { return row_bytes * rows * depth * samples; }
  // One texel's bytes among those of a single slice, in a format that has no blocks.
  ByteView texel(ByteView all, uint64_t x, uint64_t y, uint64_t sample) const {
    const uint64_t size = row_bytes / width;
    return all.subspan((sample * rows + y) * row_bytes + x * size, size);
  }
};

}  // namespace fp

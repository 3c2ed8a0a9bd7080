// Counts and places the texels or bytes in which two copies of a checkpoint differ.
#pragma once

#include <array>

#include "base/bytes.h"
#include "format/packing.h"

namespace fp {

// A buffer is one row of one-byte elements.
struct Grid {
  uint64_t width = 0;
  uint64_t height = 1;
  uint64_t depth = 1;
  uint64_t samples = 1;
};

struct Difference {
  uint64_t count = 0;
  uint64_t total = 0;
  std::array<uint64_t, 4> first{};  // x, y, z and sample.
  std::array<uint64_t, 2> least{};  // The corners of the box around them all, in x and y.
  std::array<uint64_t, 2> most{};
  Bytes captured;  // The first differing element.
  Bytes replayed;

  FP_FIELDS(count, total, first, least, most, captured, replayed)
};

// Both have the same size, a multiple of the grid's count of elements.
Difference find_difference(ByteView captured, ByteView replayed, Grid grid);

}  // namespace fp

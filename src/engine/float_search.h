// Searches texels or the rows of a buffer for floats that are not finite.
#pragma once

#include <array>

#include "inspect/typed_values.h"

namespace fp {

// One float, in the little-endian word of `bytes` bytes at `offset` in its row.
struct FloatLane {
  uint64_t offset = 0;
  uint32_t bytes = 4;
  uint64_t exponent = 0;  // A mask, as is the next.
  uint64_t fraction = 0;
  std::string name;
};

struct FloatRows {
  std::vector<FloatLane> lanes;
  uint64_t start = 0;
  uint64_t stride = 0;
};

// No lanes unless the format of this name holds floats.
FloatRows floats_of_format(std::string_view name);
FloatRows floats_of_layout(const ValueLayout& layout);

struct NonFinite {
  uint64_t count = 0;
  uint64_t first_row = 0;
  const FloatLane* first_lane = nullptr;
};

// The NaNs, and the infinities.
std::array<NonFinite, 2> find_non_finite(ByteView bytes, const FloatRows& rows);

}  // namespace fp

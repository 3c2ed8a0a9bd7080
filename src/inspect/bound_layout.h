// Finds the binding whose shader gives names to some bytes of a buffer.
#pragma once

#include "inspect/typed_values.h"

namespace fp {

struct BoundLayout {
  ValueLayout layout;
  std::string shader;
  // The bytes of the buffer that are whole rows of it, or the start of one.
  uint64_t start = 0;
  uint64_t end = UINT64_MAX;
};

struct LayoutQuestion {
  ObjectId buffer = ObjectId::None;
  uint64_t event = 0;  // The binding nearest to it is preferred.
  uint64_t start = 0;  // The bytes that can be read.
  uint64_t end = 0;
  std::optional<uint64_t> offset;  // Where a row must start.
};

// Empty if no reflection tells. A constant buffer has one row.
std::optional<BoundLayout> bound_layout(const FrameFile& file, const LayoutQuestion& question);

// The same for a buffer of vertices or indices, by the input layout of the nearest draw.
std::optional<BoundLayout> geometry_layout(const FrameFile& file, const LayoutQuestion& question);

}  // namespace fp

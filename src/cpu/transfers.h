// Clears and resolves.
#pragma once

#include "cpu/draw.h"

namespace fp::cpu {

// Gives every sample of the view these bytes, inside the rectangles or else everywhere. A buffer
// is one row.
void fill_view(const View& view, ByteView texel, std::span<const Rect> rects);

// The same, with channels that are yet to be converted to the view's format.
void clear_view(const View& view, U4 channels, std::span<const Rect> rects);

// A format of integers takes each float's whole part.
U4 clear_value(const Codec& codec, std::array<float, 4> given);

enum class Resolving : uint8_t { Average, Least, Greatest };

// From `area` of the source's first level to the target's, where it starts at x, y.
void resolve(const View& source, Rect area, const View& target, uint32_t x, uint32_t y,
             Resolving how);

}  // namespace fp::cpu

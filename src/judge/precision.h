// The errors that an API allows. docs/judging.md gives the section behind each.
#pragma once

#include "model/judging.h"

namespace fp::judge {

// A value inside the stated bounds is allowed. To be wrong it must also lie outside the lenient
// ones, which make room for what the API permits without giving a number, or only on rare devices.
// A runtime that lies over Vulkan has that driver's rasteriser, and cannot change it.
enum class Strictness : uint8_t { Stated, OverVulkan, Lenient };

struct Precision {
  static Precision of(Standard standard, Strictness strictness);
  // For what may be worked out in 16 bits.
  Precision relaxed() const;

  bool is_vulkan = false;
  bool is_lenient = false;
  bool in_halves = false;

  // As shares of the result.
  double unit = 0;  // Of a sum, a product or a conversion.
  double division = 0;
  double root = 0;
  double elementary = 0;  // Of a reciprocal, its root, a power of two or a logarithm.

  double sine = 0;  // Absolute, for angles up to `sine_range`.
  double sine_range = 0;

  // How far a whole number of steps may be from the value that it stands for.
  double conversion = 0;
  double snapping = 0;  // The same for a vertex.
  // The steps in a pixel, a texel and a level of detail.
  double subpixels = 0;
  double subtexels = 0;
  double sublevels = 0;

  // Whether a NaN, a division by zero or an access out of bounds may give anything.
  bool leaves_undefined() const { return is_vulkan && is_lenient; }
};

}  // namespace fp::judge

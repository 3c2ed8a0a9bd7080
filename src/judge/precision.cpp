#include "judge/precision.h"

#include <numbers>

namespace fp::judge {
namespace {

constexpr double kUlp = 0x1p-23;
// Either neighbour, unless the value is a whole number of steps.
constexpr double kEitherNeighbour = 0.999;

constexpr Precision kDirect3d{.unit = kUlp / 2,
                              .division = 1.5 * kUlp,
                              .root = kUlp,
                              .elementary = 0x1p-21,
                              .sine = 0.0008,
                              .sine_range = 100 * std::numbers::pi,
                              .conversion = 0.6,
                              .snapping = 0.6,
                              .subpixels = 256,
                              .subtexels = 256,
                              .sublevels = 256};

constexpr Precision kVulkan{.is_vulkan = true,
                            .unit = kUlp,
                            .division = 2.5 * kUlp,
                            .root = 4.5 * kUlp,
                            .elementary = 0x1p-21,
                            .sine = 0x1p-11,
                            .sine_range = std::numbers::pi,
                            .conversion = kEitherNeighbour,
                            .snapping = kEitherNeighbour,
                            .subpixels = 256,
                            .subtexels = 256,
                            .sublevels = 64};

}  // namespace

Precision Precision::of(Standard standard, Strictness strictness) {
  Precision made = standard == Standard::Vulkan ? kVulkan : kDirect3d;
  if (strictness == Strictness::Stated) return made;
  // That also covers interpolating from where the vertex was before.
  made.snapping = kVulkan.snapping;
  if (strictness == Strictness::OverVulkan) return made;
  // A compiler may rearrange an expression into one with more roundings.
  constexpr double kRearranged = 4;
  made.is_lenient = true;
  made.unit = kRearranged * kVulkan.unit;
  made.division = kRearranged * kVulkan.division;
  made.root = kRearranged * kVulkan.root;
  made.elementary *= kRearranged;
  made.sine = kDirect3d.sine;
  made.conversion = kEitherNeighbour;
  made.subpixels = made.subtexels = made.is_vulkan ? 16 : 128;
  made.sublevels = 16;
  return made;
}

Precision Precision::relaxed() const {
  constexpr double kHalfUlp = 0x1p-10;
  Precision made = *this;
  made.in_halves = true;
  made.unit = kHalfUlp;
  made.division = 2.5 * kHalfUlp;
  made.root = 4.5 * kHalfUlp;
  made.elementary = 3 * kHalfUlp;
  made.sine = 0x1p-7;
  return made;
}

}  // namespace fp::judge

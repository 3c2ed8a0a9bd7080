// The places that the scenery and the effects agree on.
#pragma once

#include "world/vectors.h"

namespace particles {

inline constexpr Vec3 kHearth{0, 0.75f, 0};
inline constexpr Vec3 kFountain{-4.3f, 0.6f, -1.2f};
inline constexpr Vec3 kVortex{4.3f, 0.6f, -1.2f};
inline constexpr int kTorchCount = 8;

// The ring passes behind the camera, so some torches are always out of sight.
inline Vec3 torch_place(int index) {
  return turned({0, 2.1f, 11.5f}, kTurn * (static_cast<float>(index) + 0.5f) / kTorchCount);
}

}  // namespace particles

// Which texel a sampler finds at a place: past an edge, on a cube, or in the border.
#pragma once

#include <algorithm>
#include <cmath>

#include "cpu/view.h"

namespace fp::cpu {

using Vector = std::array<float, 3>;

// How a cube's faces lie: the axis of a face, and those of its u and v with their signs.
struct Face {
  uint32_t major, u, v;
  float u_sign, v_sign;
};
constexpr Face kFaces[]{{0, 2, 1, -1, -1}, {0, 2, 1, 1, -1}, {1, 0, 2, 1, 1},
                        {1, 0, 2, 1, -1},  {2, 0, 1, 1, -1}, {2, 0, 1, -1, -1}};

inline uint32_t face_for(const Vector& direction) {
  const float x = std::abs(direction[0]), y = std::abs(direction[1]), z = std::abs(direction[2]);
  const uint32_t axis = z >= x && z >= y ? 2 : y >= x ? 1 : 0;
  return axis * 2 + (direction[axis] < 0);
}

inline Vector on_face(const Face& face, const Vector& direction) {
  const float half = 0.5F / std::abs(direction[face.major]);
  return {face.u_sign * direction[face.u] * half + 0.5F,
          face.v_sign * direction[face.v] * half + 0.5F, 0};
}

// -1 stands for the border.
inline int32_t addressed(int32_t texel, int32_t size, Addressing mode) {
  if (texel >= 0 && texel < size) [[likely]]
    return texel;
  const auto remainder = [texel](int32_t period) { return (texel % period + period) % period; };
  switch (mode) {
    case Addressing::Wrap:
      return std::has_single_bit<uint32_t>(size) ? texel & (size - 1) : remainder(size);
    case Addressing::Mirror:
      return std::min(remainder(2 * size), 2 * size - 1 - remainder(2 * size));
    case Addressing::Border: return -1;
    case Addressing::MirrorOnce: return std::min(texel < 0 ? -1 - texel : texel, size - 1);
    default: return texel < 0 ? 0 : size - 1;
  }
}

// Only an offset's low bits count: six for a gather, and four otherwise.
inline int32_t texel_offset(ir::Sampling how, uint32_t bits) {
  const int unused = how == ir::Sampling::Gather ? 26 : 28;
  return static_cast<int32_t>(bits << unused) >> unused;
}

// It has the channels and the range of the format.
F4 border_colour(const Codec& codec, const Sampler& sampler);

struct FaceTexel {
  uint32_t face = 0;
  int32_t x = 0;
  int32_t y = 0;
};

// For a texel that lies past one edge of its face, and not past a corner.
FaceTexel across_seam(const Level& level, FaceTexel texel);

}  // namespace fp::cpu

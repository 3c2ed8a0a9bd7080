// Decides whether a box can be seen.
#pragma once

#include <algorithm>

#include "world/vectors.h"

namespace particles {

struct Box {
  Vec3 low, high;
};

// False only when the whole box is beyond one of the frustum's six planes.
inline bool may_be_visible(const Box& box, const Matrix& view_projection) {
  const auto& [x, y, z, w] = view_projection;
  const std::array planes{w + x, w + x * -1, w + y, w + y * -1, z, w + z * -1};
  return std::ranges::all_of(planes, [&](const Vec4& plane) {
    const Vec3 innermost{plane.xyz.x > 0 ? box.high.x : box.low.x,
                         plane.xyz.y > 0 ? box.high.y : box.low.y,
                         plane.xyz.z > 0 ? box.high.z : box.low.z};
    return dot(plane.xyz, innermost) + plane.w >= 0;
  });
}

}  // namespace particles

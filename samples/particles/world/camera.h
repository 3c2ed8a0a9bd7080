// Where the viewer and the moon look from.
#pragma once

#include "world/vectors.h"

namespace particles {

struct Camera {
  Vec3 eye, right, up, forward;
  // Half the picture's width and height at a distance of 1.
  float half_width = 0, half_height = 0;
  // A point at distance d has the depth depth_offset + depth_scale / d.
  float depth_offset = 0, depth_scale = 0;
  Matrix view_projection;
};

Camera camera_at(double time, float aspect);

Vec3 direction_to_moon();
Matrix moon_view_projection();

}  // namespace particles

// What every pass knows of the frame. Keep it in step with shaders/frame.hlsli.
#pragma once

#include "world/camera.h"
#include "world/show.h"

namespace particles {

inline constexpr size_t kMaxLights = 12;

struct FrameConstants {
  Matrix view_projection, moon_view_projection;
  Vec4 eye_and_time;
  Vec4 right_and_half_width, up_and_half_height;
  Vec4 forward_and_depth_offset, to_moon_and_depth_scale;
  std::array<Vec4, kMaxLights> light_places, light_colours;
  uint32_t light_count = 0;
};

FrameConstants frame_constants(const Show& show, const Camera& camera);

}  // namespace particles

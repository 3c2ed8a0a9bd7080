#include "passes/frame_constants.h"

namespace particles {

FrameConstants frame_constants(const Show& show, const Camera& camera) {
  const auto time = static_cast<float>(show.time());
  FrameConstants constants{.view_projection = camera.view_projection,
                           .moon_view_projection = moon_view_projection(),
                           .eye_and_time = {camera.eye, time},
                           .right_and_half_width = {camera.right, camera.half_width},
                           .up_and_half_height = {camera.up, camera.half_height},
                           .forward_and_depth_offset = {camera.forward, camera.depth_offset},
                           .to_moon_and_depth_scale = {direction_to_moon(), camera.depth_scale}};
  for (const Emitter& emitter : show.emitters()) {
    if (length(emitter.effect.light) == 0 || constants.light_count == kMaxLights) continue;
    const float phase = time + static_cast<float>(emitter.seed % 100);
    const float flicker = 1 + 0.08f * std::sin(phase * 11) + 0.05f * std::sin(phase * 23);
    const float kindled = std::min(static_cast<float>(emitter.age) * 2, 1.f);
    constants.light_places[constants.light_count] = {emitter.effect.behaviour.origin +
                                                     Vec3{0, 1, 0}};
    constants.light_colours[constants.light_count++] = {emitter.effect.light * (flicker * kindled)};
  }
  return constants;
}

}  // namespace particles

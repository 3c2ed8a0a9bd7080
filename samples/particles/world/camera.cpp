#include "world/camera.h"

namespace particles {
namespace {

constexpr Vec3 kWorldUp{0, 1, 0};
constexpr float kNear = 0.3f, kFar = 300;

// The row of a view matrix that measures along `axis`.
Vec4 along(Vec3 axis, Vec3 origin) { return {axis, -dot(axis, origin)}; }

}  // namespace

Camera camera_at(double time, float aspect) {
  const auto sway = static_cast<float>(0.45 * std::sin((time - 2) * 0.15));
  Camera camera;
  camera.eye = turned({0, 2.3f, -11.5f}, sway);
  camera.forward = normalize(Vec3{0, 3.1f, 0} - camera.eye);
  camera.right = normalize(cross(kWorldUp, camera.forward));
  camera.up = cross(camera.forward, camera.right);
  camera.half_height = 0.47f;
  camera.half_width = camera.half_height * aspect;
  camera.depth_offset = kFar / (kFar - kNear);
  camera.depth_scale = -kNear * camera.depth_offset;
  const Vec4 distance = along(camera.forward, camera.eye);
  camera.view_projection = {along(camera.right, camera.eye) * (1 / camera.half_width),
                            along(camera.up, camera.eye) * (1 / camera.half_height),
                            distance * camera.depth_offset + Vec4{{}, camera.depth_scale},
                            distance};
  return camera;
}

Vec3 direction_to_moon() { return normalize({-0.52f, 0.40f, 0.90f}); }

Matrix moon_view_projection() {
  constexpr float kHalfWidth = 16, kHalfHeight = 10, kDepth = 60;
  const Vec3 forward = direction_to_moon() * -1;
  const Vec3 right = normalize(cross(kWorldUp, forward));
  const Vec3 eye = direction_to_moon() * (kDepth / 2);
  return {along(right, eye) * (1 / kHalfWidth),
          along(cross(forward, right), eye) * (1 / kHalfHeight), along(forward, eye) * (1 / kDepth),
          Vec4{{}, 1}};
}

}  // namespace particles

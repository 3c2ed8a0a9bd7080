#include "world/effect.h"

namespace particles {

uint32_t pool_capacity(const Effect& effect) {
  const double alive = effect.rate * std::min<double>(effect.duration, effect.behaviour.lifetime);
  return (static_cast<uint32_t>(alive) / kThreadsPerGroup + 1) * kThreadsPerGroup;
}

Box bounds(const Behaviour& behaviour) {
  const Behaviour& b = behaviour;
  // Against drag, this is how far a unit of speed and a unit of acceleration carry a particle.
  const float per_speed = (1 - std::exp(-b.drag * b.lifetime)) / b.drag;
  const float per_acceleration = (b.lifetime - per_speed) / b.drag;
  const float gusts = b.turbulence * std::numbers::sqrt3_v<float>;
  const float top_speed = length(b.velocity) + b.scatter + (length(b.gravity) + gusts) * per_speed;
  const float wander = b.scatter * per_speed + gusts * per_acceleration;
  // Swirl can turn any sideways motion to any side.
  const float sideways = b.radius + wander + std::hypot(b.velocity.x, b.velocity.z) * per_speed +
                         std::hypot(b.gravity.x, b.gravity.z) * per_acceleration;
  // Twice the size covers a turned sprite's corners and the shader's variation in size.
  const float sprite =
      2 * std::max(b.first_size, b.last_size) + b.stretch * (top_speed + b.swirl * sideways);
  const float thrown = b.velocity.y * per_speed, pulled = b.gravity.y * per_acceleration;
  const float above = std::max(thrown, 0.f) + std::max(pulled, 0.f) + wander + sprite;
  const float below = std::min(thrown, 0.f) + std::min(pulled, 0.f) - wander - sprite;
  const float reach = sideways + sprite;
  return {b.origin + Vec3{-reach, below, -reach}, b.origin + Vec3{reach, above, reach}};
}

}  // namespace particles

// What an emitter emits, and the room and memory that this needs.
#pragma once

#include <cstdint>
#include <limits>
#include <string>

#include "world/frustum.h"

namespace particles {

inline constexpr uint32_t kThreadsPerGroup = 64;

// The channels of the sprite texture.
enum class Sprite : uint8_t { kGlow, kPuff, kFlame, kStar };

// The shaders read this as it is: keep it in step with shaders/particle.hlsli.
struct Behaviour {
  Vec3 origin;
  float radius = 0;  // Of the disc that particles start on.
  Vec3 velocity;
  float scatter = 0;  // The most speed that is added in a random direction.
  Vec3 gravity;
  float drag = 1;
  float lifetime = 1;    // The longest; the shortest is 60% of it.
  float turbulence = 0;  // An acceleration, on each axis.
  float swirl = 0;       // Radians a second about the origin's vertical.
  uint32_t strand = 1;   // Above 1, so many neighbours share a direction and form a trail.
  // At birth, at mid-life and at death. Colour adds light; w hides what is behind.
  std::array<Vec4, 3> colours;
  float first_size = 0, last_size = 0;
  float stretch = 0;  // Seconds of motion that a sprite is smeared over.
  float twinkle = 0;
};

struct Effect {
  std::string name;
  double rate = 0;  // Particles a second.
  double duration = std::numeric_limits<double>::infinity();
  Sprite sprite = Sprite::kGlow;
  Vec3 light;  // What it casts on the scenery.
  Behaviour behaviour;
};

// Places for all that can be alive at once, in whole thread groups.
uint32_t pool_capacity(const Effect& effect);

// Holds every sprite that the effect can ever show.
Box bounds(const Behaviour& behaviour);

}  // namespace particles

#include "shape/frame_layout.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace fp::bench {
namespace {

// As in the vertex shaders.
struct Object {
  float place[4], turn[4], light[4], window[4];
};

}  // namespace

uint32_t table_slots(uint32_t copies) {
  constexpr uint32_t kLargestHeap = 1'000'000;  // Of Direct3D 12.
  return std::min(copies, kLargestHeap - kTargets) / kLayerCount * kLayerCount;
}

std::array<float, 4> next_tint(Random& random) {
  return {random.between(0.5f, 1), random.between(0.5f, 1), random.between(0.5f, 1), 0.5f};
}

void write_objects(uint8_t* mapped, uint32_t draws, uint32_t frame) {
  Random random(1);
  const float sun = 0.01f * frame, sun_x = std::cos(sun), sun_y = std::sin(sun);
  for (uint32_t index = 0; index < draws; ++index) {
    const float angle = random.between(0, 6.28f) + sun, c = std::cos(angle), s = std::sin(angle);
    const Object object{{random.between(-1, 1), random.between(-1, 1), random.between(0.1f, 0.9f),
                         random.between(0.05f, 0.2f)},
                        {c, -s, s, c},
                        {sun_x, sun_y, 0.5f, 0},
                        {1, 1, 0, 0}};
    std::memcpy(mapped + index * kConstantsStep, &object, sizeof object);
  }
}

}  // namespace fp::bench

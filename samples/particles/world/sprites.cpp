#include "world/sprites.h"

#include <algorithm>
#include <cmath>

#define STB_PERLIN_IMPLEMENTATION
#include <stb/stb_perlin.h>

namespace particles {
namespace {

float clouds(float x, float y) { return stb_perlin_fbm_noise3(x, y, 0.5f, 2, 0.55f, 4); }

uint8_t to_byte(float value) {
  return static_cast<uint8_t>(std::lround(255 * std::clamp(value, 0.f, 1.f)));
}

// x and y go from -1 to 1. Every sprite fades to nothing at the edge.
std::array<uint8_t, 4> texel(float x, float y) {
  const float squared = x * x + y * y;
  const float disc = std::max(1 - squared, 0.f);
  const float glow = disc * disc;
  const float puff = glow * (0.75f + 1.1f * clouds(x * 1.7f, y * 1.7f));
  const float flame = disc * (disc * 1.3f - 0.55f + 1.5f * clouds(x * 2.1f + 9, y * 1.3f));
  const float star = glow * (std::exp(-22 * squared) + 0.25f * std::exp(-70 * std::abs(x * y)));
  return {to_byte(glow), to_byte(puff), to_byte(flame), to_byte(star)};
}

float coordinate(uint32_t index) { return static_cast<float>(2 * index) / (kSpriteSize - 1) - 1; }

}  // namespace

std::vector<std::array<uint8_t, 4>> paint_sprites() {
  std::vector<std::array<uint8_t, 4>> texels;
  for (uint32_t y = 0; y < kSpriteSize; ++y) {
    for (uint32_t x = 0; x < kSpriteSize; ++x)
      texels.push_back(texel(coordinate(x), coordinate(y)));
  }
  return texels;
}

}  // namespace particles

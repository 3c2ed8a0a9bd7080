// Paints the particles' texture.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace particles {

inline constexpr uint32_t kSpriteSize = 64;

// Rows of texels. Each channel is the coverage of one Sprite.
std::vector<std::array<uint8_t, 4>> paint_sprites();

}  // namespace particles

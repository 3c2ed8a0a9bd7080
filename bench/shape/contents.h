// Makes up texels and meshes that compress about as a game's do, and never repeat.
#pragma once

#include <cstdint>
#include <span>

namespace fp::bench {

// SplitMix64. The standard library's generators are too slow for gigabytes.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed << 32) {}

  uint64_t bits() {
    uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
  }
  float between(float low, float high) { return low + (high - low) * 0x1p-24f * (bits() >> 40); }

 private:
  uint64_t state_;
};

struct Vertex {
  float position[3];
  uint32_t normal;  // R8G8B8A8_SNORM
  uint16_t uv[2];   // R16G16_UNORM
};

enum class Texels : uint8_t { Bc1, Bc3, Rgba8 };

constexpr uint32_t bits_of_texel(Texels texels) {
  return texels == Texels::Bc1 ? 4 : texels == Texels::Bc3 ? 8 : 32;
}

// These only write, since the memory may be write-combined.

// A row of texels or of blocks.
void fill_texels(Texels texels, std::span<uint64_t> row, Random& random);
// A bumpy grid. Its first square is about 1 wide.
void fill_vertices(std::span<Vertex> vertices, Random& random);
void fill_indices(std::span<uint32_t> indices, uint32_t vertices, Random& random);

}  // namespace fp::bench

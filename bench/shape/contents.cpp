#include "shape/contents.h"

#include <algorithm>

namespace fp::bench {
namespace {

// Stretches of a row are flat, as an atlas's gaps and a mask's insides are.
constexpr size_t kStretch = 16;
bool is_flat(uint64_t bits) { return bits % 6 == 0; }

// Two nearby colours in 5:6:5, and indices that favour the middle.
uint64_t colour_block(uint64_t colour, uint64_t noise) {
  const uint64_t low = (colour & 0x79ef) + (noise & 0x0861);
  const uint64_t high = low + 0x1082 + ((noise >> 16) & 0x0821);
  return high | low << 16 | ((noise | (noise << 31 & 0xaaaaaaaa'00000000)) & 0xffffffff'00000000);
}

uint64_t detail(Texels texels, size_t index, uint64_t tone, uint64_t noise) {
  constexpr uint64_t kOpaqueBlock = 0xffff;
  if (texels == Texels::Rgba8) {
    const uint64_t grey = (noise & 0x0000000f'0000000f) * 0x010101;
    const uint64_t pair = (tone & 0x7f7f7f) * 0x00000001'00000001;
    return (pair + grey + ((noise >> 8) & 0x00010101'00010101)) | 0xff000000'ff000000;
  }
  const bool alpha = texels == Texels::Bc3 && index % 2 == 0;
  if (!alpha) return colour_block(tone, noise);
  return (tone >> 32) % 4 == 0 ? kOpaqueBlock : (noise & ~uint64_t{0xf0f0}) | 0x40c0;
}

constexpr uint32_t kColumns = 16;

}  // namespace

void fill_texels(Texels texels, std::span<uint64_t> row, Random& random) {
  for (size_t start = 0; start < row.size(); start += kStretch) {
    const uint64_t tone = random.bits();
    // A shorter row is never flat, so that no two small textures are equal.
    const bool flat = row.size() >= kStretch && is_flat(tone >> 40);
    for (size_t index = start; index < std::min(start + kStretch, row.size()); ++index)
      row[index] = detail(texels, index, tone, flat ? 0 : random.bits());
  }
}

void fill_vertices(std::span<Vertex> vertices, Random& random) {
  for (uint32_t index = 0; index < vertices.size(); ++index) {
    // Row 1 follows row 0 at once in a mesh of four vertices too.
    const uint32_t x = index / 2 % kColumns, y = index % 2 + index / (2 * kColumns) * 2;
    const uint64_t noise = random.bits();
    const auto bump = [&](int shift) { return 0x1p-12f * ((noise >> shift) & 0x3ff); };
    vertices[index] = {{x + bump(0), y + bump(10), bump(20)},
                       0x00700000 | static_cast<uint32_t>((noise >> 32) & 0x0f3f3f),
                       {static_cast<uint16_t>(x * 4096), static_cast<uint16_t>(y * 4096)}};
  }
}

void fill_indices(std::span<uint32_t> indices, uint32_t vertices, Random& random) {
  constexpr uint32_t kSquare[] = {0, 1, 2, 2, 1, 3};
  uint32_t corner = 0;
  for (size_t index = 0; index < indices.size(); ++index) {
    if (index % 6 == 0 && index > 0) corner = (corner + random.bits() % 3) % (vertices - 3);
    indices[index] = corner + kSquare[index % 6];
  }
}

}  // namespace fp::bench

#include "inspect/tiled_image.h"

#include <ranges>
#include "format/spool.h"
#include "inspect/texel_image.h"

namespace fp {
namespace {

constexpr uint64_t kTileSize = 65536;

// In blocks. The standard shapes halve their sides in turn as a block doubles.
std::array<uint64_t, 3> tile_shape(uint32_t block_bytes, bool is_volume) {
  constexpr std::array<std::array<uint64_t, 3>, 5> kFlat{
      {{256, 256, 1}, {256, 128, 1}, {128, 128, 1}, {128, 64, 1}, {64, 64, 1}}};
  constexpr std::array<std::array<uint64_t, 3>, 5> kDeep{
      {{64, 32, 32}, {32, 32, 32}, {32, 32, 16}, {32, 16, 16}, {16, 16, 16}}};
  return (is_volume ? kDeep : kFlat).at(std::countr_zero(block_bytes));
}

void put_tile(const CheckpointInfo& like, bool is_volume, uint64_t place, ByteView tile,
              Bytes& image) {
  const PlaneLayout layout = copy_layout(like);
  const auto [width, height, depth] = tile_shape(layout.block_bytes, is_volume);
  const uint64_t row_bytes = image_bytes(layout, like.width, 1);
  const uint64_t rows = align_up(like.height, layout.block_height) / layout.block_height;
  const uint64_t tile_row = width * layout.block_bytes;
  const uint64_t left = static_cast<uint16_t>(place) * tile_row;
  for (uint64_t row = 0; row < height * depth && left < row_bytes; ++row) {
    const uint64_t y = static_cast<uint16_t>(place >> 16) * height + row % height;
    const uint64_t z = static_cast<uint16_t>(place >> 32) * depth + row / height - like.start;
    if (y < rows && z < like.depth)
      std::copy_n(&tile[row * tile_row], std::min(tile_row, row_bytes - left),
                  &image[(z * rows + y) * row_bytes + left]);
  }
}

}  // namespace

std::optional<Bytes> tiled_image(const FrameFile& file, const CheckpointInfo& like,
                                 std::span<const ResourceChange* const> changes) {
  const auto is_tile = [](const ResourceChange* change) { return change->kind == "tile"; };
  const auto tiles = std::ranges::find_if_not(changes | std::views::reverse, is_tile).base();
  const std::span before(changes.begin(), tiles);
  const bool has_base = !before.empty() && before.back()->is_copy();
  const uint32_t block_bytes = copy_layout(like).block_bytes;
  if (tiles == changes.end() || like.samples != 1 || like.size > kLargestBlob ||
      !std::has_single_bit(block_bytes) ||
      (!has_base && !std::ranges::all_of(before, [](const ResourceChange* change) {
        return change->kind == "mapping";
      }))) {
    return std::nullopt;
  }
  Bytes image = has_base ? file.blob(before.back()->blob) : Bytes(like.size);
  if (image.size() != like.size) return std::nullopt;
  const bool is_volume = memory_place(file, like.resource).is_volume;
  for (const ResourceChange* change : std::span(tiles, changes.end())) {
    const Bytes tile = file.blob(change->blob);
    if (tile.size() != kTileSize)
      file_is_damaged(file.path().string(), "a tile has the wrong size");
    put_tile(like, is_volume, find_contents(file, change->id).start, tile, image);
  }
  return image;
}

}  // namespace fp

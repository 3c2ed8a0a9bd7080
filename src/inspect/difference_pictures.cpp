#include "inspect/difference_pictures.h"

#include <algorithm>

#include "inspect/texel_error.h"

namespace fp {
namespace {

using Rgb = std::array<uint8_t, 3>;

Rgb colour_of_error(uint8_t level, uint8_t highest, ByteView under) {
  constexpr int kDimming = 10;
  if (level == kNotFiniteLevel) return {255, 0, 255};
  if (level > 0) return {255, static_cast<uint8_t>(255 - 255 * level / highest), 0};
  const auto grey = static_cast<uint8_t>((under[0] + under[1] + under[2]) / kDimming);
  return {grey, grey, grey};
}

ByteView one_of(ByteView all, uint64_t index, uint64_t count) {
  return all.subspan(all.size() / count * index, all.size() / count);
}

// The index of the texel with the highest level, in a square whose corner is given.
size_t worst_texel(ByteView levels, size_t width, size_t left, size_t top, size_t side) {
  size_t worst = top * width + left;
  for (size_t y = top; y < std::min(top + side, levels.size() / width); ++y) {
    for (size_t x = left; x < std::min(left + side, width); ++x) {
      if (levels[y * width + x] > levels[worst]) worst = y * width + x;
    }
  }
  return worst;
}

}  // namespace

std::optional<DifferencePictures> difference_pictures(const CheckpointInfo& checkpoint,
                                                      ByteView expected, ByteView actual,
                                                      uint32_t longest_side) {
  // As slices of one volume, the two get one scale.
  CheckpointInfo stacked = checkpoint;
  stacked.depth *= 2;
  if (why_no_picture(stacked)) return std::nullopt;
  Bytes all_levels;
  const TexelError error = measure_error(checkpoint, expected, actual, {}, &all_levels);
  if (error.unit == ErrorUnit::Words || error.total == 0) return std::nullopt;

  DifferencePictures result{.sample = error.first / (error.total / checkpoint.samples)};
  Bytes bytes;
  for (const ByteView all : {expected, actual}) {
    const ByteView sample = one_of(all, result.sample, checkpoint.samples);
    bytes.insert(bytes.end(), sample.begin(), sample.end());
  }
  const Picture both = make_picture(stacked, bytes);
  const ByteView levels = one_of(all_levels, result.sample, checkpoint.samples);
  uint8_t highest = 1;
  for (const uint8_t level : levels) {
    if (level != kNotFiniteLevel) highest = std::max(highest, level);
  }

  const uint32_t height = both.height / 2;
  const uint32_t side = (std::max(both.width, height) + longest_side - 1) / longest_side;
  result.shrunk = side;
  result.expected = result.actual =
      result.difference = {(both.width + side - 1) / side, (height + side - 1) / side};
  const auto add = [](Picture& to, ByteView colour) {
    for (const uint8_t part : colour.first(3)) to.rgb.push_back(part);
  };
  for (size_t top = 0; top < height; top += side) {
    for (size_t left = 0; left < both.width; left += side) {
      const size_t at = worst_texel(levels, both.width, left, top, side);
      const ByteView under = one_of(both.rgb, 0, 2).subspan(at * 3);
      add(result.expected, under);
      add(result.actual, one_of(both.rgb, 1, 2).subspan(at * 3));
      add(result.difference, colour_of_error(levels[at], highest, under));
    }
  }
  return result;
}

}  // namespace fp

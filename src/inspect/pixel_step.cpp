// Reads one texel out of a copy.
#include <cmath>
#include "inspect/pixel_history.h"
#include "inspect/reading_formats.h"
#include "inspect/texel_image.h"

namespace fp {
namespace {

// An array's copy has one slice and no start, and a volume's is all of slice 0.
uint64_t first_slice(const CheckpointInfo& copy) { return copy.slice + copy.start; }

}  // namespace

bool holds_pixel(const CheckpointInfo& copy, const PixelQuery& query) {
  return !copy.is_buffer() && copy.mip == query.mip && copy.plane == query.plane &&
         query.slice >= first_slice(copy) && query.slice - first_slice(copy) < copy.depth &&
         query.x < copy.width && query.y < copy.height && copy_layout(copy).block_bytes != 0;
}

PixelStep read_step(const CheckpointInfo& copy, ByteView sample, const PixelQuery& query) {
  require_image_size(copy, sample);
  const PlaneLayout layout = copy_layout(copy);
  const uint64_t at =
      (query.slice - first_slice(copy)) * image_bytes(layout, copy.width, copy.height) +
      query.y / layout.block_height * image_bytes(layout, copy.width, 1) +
      query.x / layout.block_width * layout.block_bytes;
  const ByteView bytes = sample.subspan(at, layout.block_bytes);
  PixelStep step{.copy = copy, .bytes = {bytes.begin(), bytes.end()}};
  const std::optional<BlockDecoder> decoder = BlockDecoder::of(layout.format);
  if (!decoder || is_typeless(copy.format)) return step;

  TexelBlock block{};
  decoder->decode(bytes, block);
  const Texel& texel =
      block[query.y % layout.block_height * layout.block_width + query.x % layout.block_width];
  step.channels = decoder->channels();
  step.integer = decoder->is_integer();
  for (const char letter : step.channels) {
    const double value = texel[channel_index(letter)];
    step.value.push_back(step.integer ? value : static_cast<float>(value));
  }
  return step;
}

// Bytes can change in padding, or for another texel of the block. Values can differ because the
// same bytes are viewed in another format.
bool differs(const PixelStep& before, const PixelStep& after) {
  if (before.bytes == after.bytes) return false;
  if (before.copy.format != after.copy.format || after.value.empty()) return true;
  return !std::ranges::equal(before.value, after.value, [&](double one, double other) {
    return channel_word(one, after.integer) == channel_word(other, after.integer);
  });
}

std::optional<PixelStep> lone_texel(CheckpointInfo like, const Bytes& bytes) {
  if (bytes.empty()) return std::nullopt;
  like.width = like.height = like.depth = 1;
  return read_step(like, bytes, {.slice = like.slice + like.start});
}

Json value_json(const PixelStep& step) {
  Json channels;
  for (const double value : step.value) {
    if (step.integer) {
      channels.push_back(static_cast<int64_t>(value));
    } else {
      channels.push_back(std::isfinite(value) ? Json(value) : Json(channel_text(value, false)));
    }
  }
  return channels;
}

}  // namespace fp

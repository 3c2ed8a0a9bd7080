#include "inspect/texel_image.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/error.h"
#include "inspect/reading_formats.h"

namespace fp {
namespace {

// Direct3D's largest texture. The PNG encoder counts bytes in an int.
constexpr uint64_t kLongestSide = 16384;
constexpr uint64_t kMostTexels = kLongestSide * kLongestSide;

TexelType texel_type(const BlockDecoder& decoder) {
  if (!decoder.is_integer()) return TexelType::Float32;
  return decoder.type() == ChannelType::Uint ? TexelType::Uint32 : TexelType::Int32;
}

}  // namespace

PlaneLayout copy_layout(const CheckpointInfo& checkpoint) {
  const DXGI_FORMAT format = format_or_unknown(checkpoint.format);
  // The name is usually that of the plane itself.
  return plane_layout(format, checkpoint.plane < plane_count(format) ? checkpoint.plane : 0);
}

bool holds_depth(const CheckpointInfo& checkpoint) {
  const DXGI_FORMAT format = format_or_unknown(checkpoint.resource_format);
  if (checkpoint.format.ends_with("INT")) return false;
  switch (format) {
    case DXGI_FORMAT_D32_FLOAT:
    case DXGI_FORMAT_D16_UNORM:
    case DXGI_FORMAT_R32_TYPELESS: return true;
    case DXGI_FORMAT_R16_TYPELESS: return checkpoint.format != format_name(DXGI_FORMAT_R16_FLOAT);
    default: return has_stencil(format);
  }
}

std::optional<std::string> why_no_picture(const CheckpointInfo& checkpoint) {
  if (checkpoint.is_buffer()) {
    return checkpoint.is_tile() ? "it is a tile of a reserved texture" : "it is a buffer";
  }
  if (is_typeless(checkpoint.format)) return format_note(checkpoint);
  if (!BlockDecoder::of(copy_layout(checkpoint).format)) {
    return text("its format, {}, is not decoded", checkpoint.format);
  }
  if (std::max({checkpoint.width, checkpoint.height, checkpoint.depth}) > kLongestSide ||
      checkpoint.width * checkpoint.height * checkpoint.depth > kMostTexels) {
    return text("it is larger than {0}x{0} texels", kLongestSide);
  }
  return std::nullopt;
}

void require_picture(const CheckpointInfo& checkpoint) {
  if (const auto reason = why_no_picture(checkpoint)) {
    bad_input("{} has no picture: {}. Its bytes can be exported as .raw", copy_name(checkpoint),
              *reason);
  }
}

void require_image_size(const CheckpointInfo& checkpoint, ByteView sample) {
  const PlaneLayout layout = copy_layout(checkpoint);
  // The bound keeps the product from overflowing.
  if (sample.empty() ||
      std::max({checkpoint.width, checkpoint.height, checkpoint.depth}) > 4 * kLongestSide ||
      image_bytes(layout, checkpoint.width, checkpoint.height) * checkpoint.depth !=
          sample.size()) {
    file_is_damaged(copy_name(checkpoint), "its bytes do not fit its format and size");
  }
}

SampleTexels::SampleTexels(const CheckpointInfo& checkpoint, ByteView sample)
    : width_(checkpoint.width),
      height_(checkpoint.height),
      depth_(checkpoint.depth),
      bytes_(sample) {
  require_picture(checkpoint);
  require_image_size(checkpoint, sample);
  decoder_ = *BlockDecoder::of(copy_layout(checkpoint).format);
}

uint32_t channel_word(double value, bool integer) {
  return integer ? static_cast<uint32_t>(static_cast<int64_t>(value))
                 : std::bit_cast<uint32_t>(static_cast<float>(value));
}

TexelImage decode_image(const FrameFile& file, const CheckpointInfo& checkpoint, uint64_t z,
                        uint64_t sample) {
  const Bytes bytes = checkpoint_bytes(file, checkpoint, sample);
  const SampleTexels texels(checkpoint, bytes);
  if (z >= checkpoint.depth) {
    bad_input("{} has no slice {}: its slices run from 0 to {}", copy_name(checkpoint), z,
              checkpoint.depth - 1);
  }
  const BlockDecoder& decoder = texels.decoder();
  std::array<uint32_t, 4> words{};
  TexelImage image{.width = static_cast<uint32_t>(checkpoint.width),
                   .height = static_cast<uint32_t>(checkpoint.height),
                   .type = texel_type(decoder),
                   .channels = std::string(decoder.channels()),
                   .srgb = decoder.type() == ChannelType::Srgb,
                   .depth = holds_depth(checkpoint),
                   .rgba = Bytes(checkpoint.width * checkpoint.height * sizeof words)};
  texels.for_slice(z, [&](size_t x, size_t y, const Texel& texel) {
    for (size_t i = 0; i < words.size(); ++i)
      words[i] = channel_word(texel[i], decoder.is_integer());
    std::memcpy(&image.rgba[(y * image.width + x) * sizeof words], words.data(), sizeof words);
  });
  return image;
}

}  // namespace fp

#include "inspect/picture.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <limits>

#include "base/error.h"
#include "format/texel_decode.h"
#include "format/texel_format.h"

namespace fp {
namespace {

// Direct3D's largest texture. The PNG encoder counts bytes in an int.
constexpr uint64_t kLongestSide = 16384;
constexpr uint64_t kMostTexels = kLongestSide * kLongestSide;
constexpr size_t kLongestNamePart = 48;

std::optional<TexelDecoder> decoder_for(const CheckpointInfo& checkpoint) {
  const DXGI_FORMAT format = format_named(checkpoint.format).value_or(DXGI_FORMAT_UNKNOWN);
  // The name is usually that of the plane itself.
  const uint32_t plane = checkpoint.plane < plane_count(format) ? checkpoint.plane : 0;
  return TexelDecoder::of(plane_layout(format, plane).format);
}

// Depth that is also sampled lives in a typeless resource, so those count too.
bool is_depth(const CheckpointInfo& checkpoint) {
  const DXGI_FORMAT format = format_named(checkpoint.resource_format).value_or(DXGI_FORMAT_UNKNOWN);
  switch (format) {
    case DXGI_FORMAT_D32_FLOAT:
    case DXGI_FORMAT_D16_UNORM:
    case DXGI_FORMAT_R32_TYPELESS: return true;
    case DXGI_FORMAT_R16_TYPELESS: return checkpoint.format != format_name(DXGI_FORMAT_R16_FLOAT);
    default: return has_stencil(format);
  }
}

using Colour = std::array<double, 3>;

// A lone channel is shown as grey.
Colour colour_of(const TexelDecoder& decoder, ByteView bytes) {
  const Texel texel = decoder.decode(bytes);
  if (decoder.channel_count() > 1) return {texel[0], texel[1], texel[2]};
  const double value = texel[decoder.first_channel()];
  return {value, value, value};
}

struct Tone {
  double black = 0;
  double white = 1;
  bool encode = false;  // As sRGB.

  uint8_t level(double value) const {
    const double part = (value - black) / (white - black);
    if (std::isnan(part) || part <= 0) return 0;
    if (part >= 1) return 255;
    return static_cast<uint8_t>(std::lround((encode ? linear_to_srgb(part) : part) * 255));
  }
};

// From the least finite value to the greatest. An image of one value has nothing to stretch.
Tone stretched(const TexelDecoder& decoder, ByteView bytes, bool include_zero) {
  const double infinity = std::numeric_limits<double>::infinity();
  Tone tone{.black = include_zero ? 0 : infinity, .white = include_zero ? 0 : -infinity};
  for (size_t at = 0; at < bytes.size(); at += decoder.texel_bytes()) {
    for (const double value : colour_of(decoder, bytes.subspan(at))) {
      if (!std::isfinite(value)) continue;
      tone.black = std::min(tone.black, value);
      tone.white = std::max(tone.white, value);
    }
  }
  return tone.black < tone.white ? tone : Tone{};
}

Tone tone_for(const CheckpointInfo& checkpoint, const TexelDecoder& decoder, ByteView bytes) {
  const ChannelType type = decoder.type();
  if (type == ChannelType::Uint || type == ChannelType::Sint)
    return stretched(decoder, bytes, true);
  if (type == ChannelType::Snorm) return {.black = -1};
  if (is_depth(checkpoint)) return stretched(decoder, bytes, false);
  return {.encode = type != ChannelType::Unorm && type != ChannelType::Biased};
}

std::string name_part(std::string_view words) {
  std::string part;
  for (const unsigned char byte : words.substr(0, kLongestNamePart)) {
    if (std::isalnum(byte)) {
      part += static_cast<char>(byte);
    } else if (!part.empty() && part.back() != '_') {
      part += '_';
    }
  }
  if (part.ends_with('_')) part.pop_back();
  return part.empty() ? part : "-" + part;
}

}  // namespace

std::optional<std::string> why_no_picture(const CheckpointInfo& checkpoint) {
  if (checkpoint.is_buffer()) return "it is a buffer";
  if (!decoder_for(checkpoint)) return text("its format, {}, is not decoded", checkpoint.format);
  if (std::max({checkpoint.width, checkpoint.height, checkpoint.depth}) > kLongestSide ||
      checkpoint.width * checkpoint.height * checkpoint.depth > kMostTexels) {
    return text("it is larger than {0}x{0} texels", kLongestSide);
  }
  return std::nullopt;
}

Picture make_picture(const CheckpointInfo& checkpoint, ByteView bytes) {
  const std::optional<TexelDecoder> decoder = decoder_for(checkpoint);
  const uint64_t texels = checkpoint.width * checkpoint.height * checkpoint.depth;
  if (!decoder || texels == 0 || texels * decoder->texel_bytes() != bytes.size()) {
    file_is_damaged(text("checkpoint {}", std::to_underlying(checkpoint.id)),
                    "its bytes do not fit its format and size");
  }

  const Tone tone = tone_for(checkpoint, *decoder, bytes);
  Picture picture{.width = static_cast<uint32_t>(checkpoint.width),
                  .height = static_cast<uint32_t>(checkpoint.height * checkpoint.depth)};
  picture.rgb.reserve(texels * 3);
  for (size_t at = 0; at < bytes.size(); at += decoder->texel_bytes()) {
    for (const double value : colour_of(*decoder, bytes.subspan(at))) {
      picture.rgb.push_back(tone.level(value));
    }
  }
  return picture;
}

std::string picture_file_name(const CheckpointInfo& checkpoint) {
  std::string name = text("{:04}{}{}", std::to_underlying(checkpoint.id),
                          name_part(checkpoint.kind), name_part(checkpoint.resource_name));
  for (const std::string& word : subresource_words(checkpoint)) name += name_part(word);
  return name + ".png";
}

}  // namespace fp

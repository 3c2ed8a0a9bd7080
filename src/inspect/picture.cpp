#include "inspect/picture.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <limits>

#include "base/text.h"

namespace fp {
namespace {

constexpr size_t kLongestNamePart = 48;

using Colour = std::array<double, 3>;

// A lone channel is shown as grey.
Colour colour_of(const BlockDecoder& decoder, const Texel& texel) {
  if (decoder.channels().size() > 1) return {texel[0], texel[1], texel[2]};
  const double value = texel[channel_index(decoder.channels().front())];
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
Tone stretched(const SampleTexels& texels, bool include_zero) {
  const double infinity = std::numeric_limits<double>::infinity();
  Tone tone{.black = include_zero ? 0 : infinity, .white = include_zero ? 0 : -infinity};
  texels.for_all([&](size_t, size_t, const Texel& texel) {
    for (const double value : colour_of(texels.decoder(), texel)) {
      if (!std::isfinite(value)) continue;
      tone.black = std::min(tone.black, value);
      tone.white = std::max(tone.white, value);
    }
  });
  return tone.black < tone.white ? tone : Tone{};
}

Tone tone_for(const CheckpointInfo& checkpoint, const SampleTexels& texels) {
  const ChannelType type = texels.decoder().type();
  if (texels.decoder().is_integer()) return stretched(texels, true);
  if (type == ChannelType::Snorm) return {.black = -1};
  if (holds_depth(checkpoint)) return stretched(texels, false);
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

Picture make_picture(const CheckpointInfo& checkpoint, ByteView bytes) {
  const SampleTexels texels(checkpoint, bytes);
  const Tone tone = tone_for(checkpoint, texels);
  Picture picture{.width = static_cast<uint32_t>(checkpoint.width),
                  .height = static_cast<uint32_t>(checkpoint.height * checkpoint.depth)};
  picture.rgb.resize(size_t{3} * picture.width * picture.height);
  texels.for_all([&](size_t x, size_t y, const Texel& texel) {
    size_t at = (y * picture.width + x) * 3;
    for (const double value : colour_of(texels.decoder(), texel)) {
      picture.rgb[at++] = tone.level(value);
    }
  });
  return picture;
}

std::string picture_file_name(const CheckpointInfo& checkpoint) {
  std::string name = text("{:04}{}{}", checkpoint.id, name_part(checkpoint.kind),
                          name_part(checkpoint.resource_name));
  for (const std::string& word : subresource_words(checkpoint)) name += name_part(word);
  return name + ".png";
}

}  // namespace fp

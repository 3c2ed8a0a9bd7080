#include "format/block_decode.h"

#include <cstring>

#include "format/bptc.h"

namespace fp {
namespace {

constexpr std::string_view kAllChannels = "RGBA";
constexpr size_t kHalfBlock = 8;

uint64_t first_word(ByteView bytes) {
  uint64_t word = 0;
  std::memcpy(&word, bytes.data(), sizeof word);
  return word;
}

Texel colour_565(uint32_t bits) {
  return {(bits >> 11) / 31.0, (bits >> 5 & 63) / 63.0, (bits & 31) / 31.0, 1};
}

double blend(double from, double to, double step, double steps) {
  return (from * (steps - step) + to * step) / steps;
}

// Two colours and two between them. Only BC1 can trade one of those for transparent black.
void decode_colours(ByteView bytes, bool is_bc1, TexelBlock& into) {
  const uint64_t word = first_word(bytes);
  const uint32_t first = word & 0xffff;
  const uint32_t second = word >> 16 & 0xffff;
  const uint32_t steps = is_bc1 && first <= second ? 2 : 3;
  std::array<Texel, 4> palette = {colour_565(first), colour_565(second)};
  for (uint32_t step = 1; step < steps; ++step) {
    for (size_t channel = 0; channel <= kAlpha; ++channel) {
      palette[step + 1][channel] = blend(palette[0][channel], palette[1][channel], step, steps);
    }
  }
  for (size_t texel = 0; texel < into.size(); ++texel) {
    into[texel] = palette[word >> (32 + 2 * texel) & 3];
  }
}

// Two values and six between them, or four between them and the two ends of the range.
void decode_ramp(ByteView bytes, bool is_signed, size_t channel, TexelBlock& into) {
  const int first = is_signed ? static_cast<int8_t>(bytes[0]) : bytes[0];
  const int second = is_signed ? static_cast<int8_t>(bytes[1]) : bytes[1];
  const auto value = [&](int raw) { return is_signed ? std::max(raw / 127.0, -1.0) : raw / 255.0; };
  std::array<double, 8> palette = {value(first), value(second), 0, 0, 0, 0, is_signed ? -1. : 0, 1};
  const uint32_t steps = first > second ? 7 : 5;
  for (uint32_t step = 1; step < steps; ++step) {
    palette[step + 1] = blend(palette[0], palette[1], step, steps);
  }
  const uint64_t word = first_word(bytes);
  for (size_t texel = 0; texel < into.size(); ++texel) {
    into[texel][channel] = palette[word >> (16 + 3 * texel) & 7];
  }
}

void decode_four_bit_alpha(ByteView bytes, TexelBlock& into) {
  const uint64_t word = first_word(bytes);
  for (size_t texel = 0; texel < into.size(); ++texel) {
    into[texel][kAlpha] = static_cast<double>(word >> (4 * texel) & 15) / 15;
  }
}

void make_linear(TexelBlock& block) {
  for (Texel& texel : block) {
    for (size_t channel = 0; channel < kAlpha; ++channel) {
      texel[channel] = srgb_to_linear(texel[channel]);
    }
  }
}

// 0 for a family that is not block-compressed.
size_t compressed_channels(DXGI_FORMAT family) {
  switch (family) {
    case DXGI_FORMAT_BC1_TYPELESS:
    case DXGI_FORMAT_BC2_TYPELESS:
    case DXGI_FORMAT_BC3_TYPELESS:
    case DXGI_FORMAT_BC7_TYPELESS: return 4;
    case DXGI_FORMAT_BC4_TYPELESS: return 1;
    case DXGI_FORMAT_BC5_TYPELESS: return 2;
    case DXGI_FORMAT_BC6H_TYPELESS: return 3;
    default: return 0;
  }
}

}  // namespace

std::optional<BlockDecoder> BlockDecoder::of(DXGI_FORMAT format) {
  BlockDecoder decoder;
  decoder.layout_ = plane_layout(format, 0);
  decoder.family_ = typeless_format(format);
  size_t count = compressed_channels(decoder.family_);
  size_t first = 0;
  if (count == 0) {
    decoder.texel_ = TexelDecoder::of(format);
    if (!decoder.texel_) return std::nullopt;
    decoder.type_ = decoder.texel_->type();
    count = decoder.texel_->channel_count();
    if (count == 1) first = decoder.texel_->first_channel();
  } else if (decoder.family_ == DXGI_FORMAT_BC6H_TYPELESS) {
    decoder.texel_ = TexelDecoder::of(DXGI_FORMAT_R16G16B16A16_FLOAT);
    decoder.type_ = ChannelType::Float;
  } else {
    decoder.texel_ = TexelDecoder::of(DXGI_FORMAT_R8G8B8A8_UNORM);
    if (format_name(format).ends_with("_SRGB")) decoder.type_ = ChannelType::Srgb;
    if (format_name(format).ends_with("_SNORM")) decoder.type_ = ChannelType::Snorm;
  }
  decoder.channels_ = kAllChannels.substr(first, count);
  return decoder;
}

void BlockDecoder::decode(ByteView bytes, TexelBlock& into) const {
  switch (family_) {
    case DXGI_FORMAT_BC1_TYPELESS: decode_colours(bytes, true, into); break;
    case DXGI_FORMAT_BC2_TYPELESS:
      decode_colours(bytes.subspan(kHalfBlock), false, into);
      decode_four_bit_alpha(bytes, into);
      break;
    case DXGI_FORMAT_BC3_TYPELESS:
      decode_colours(bytes.subspan(kHalfBlock), false, into);
      decode_ramp(bytes, false, kAlpha, into);
      break;
    case DXGI_FORMAT_BC4_TYPELESS:
    case DXGI_FORMAT_BC5_TYPELESS:
      into.fill({0, 0, 0, 1});
      for (size_t channel = 0; channel < channels_.size(); ++channel) {
        decode_ramp(bytes.subspan(channel * kHalfBlock), type_ == ChannelType::Snorm, channel,
                    into);
      }
      break;
    case DXGI_FORMAT_BC6H_TYPELESS:
      std::ranges::transform(decode_bc6h(bytes, layout_.format == DXGI_FORMAT_BC6H_SF16),
                             into.begin(), [&](const std::array<uint16_t, 3>& rgb) {
                               constexpr uint16_t kHalfOne = 0x3c00;
                               const std::array rgba = {rgb[0], rgb[1], rgb[2], kHalfOne};
                               return texel_->decode(view_bytes(rgba.data(), sizeof rgba));
                             });
      break;
    case DXGI_FORMAT_BC7_TYPELESS:
      std::ranges::transform(decode_bc7(bytes), into.begin(),
                             [&](ByteView rgba) { return texel_->decode(rgba); });
      break;
    default: into[0] = texel_->decode(bytes); return;
  }
  if (type_ == ChannelType::Srgb) make_linear(into);
}

uint64_t image_bytes(const PlaneLayout& layout, uint64_t width, uint64_t height) {
  return align_up(width, layout.block_width) / layout.block_width *
         (align_up(height, layout.block_height) / layout.block_height) * layout.block_bytes;
}

}  // namespace fp

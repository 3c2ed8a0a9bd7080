#include "format/texel_decode.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>
#include <string_view>

#include "format/texel_format.h"

namespace fp {
namespace {

constexpr std::string_view kChannelLetters = "RGBA";

// A format's name lists its channels from the lowest bit up, then their type. These do not.
std::string_view regular_name(DXGI_FORMAT format) {
  switch (format) {
    case DXGI_FORMAT_R24_UNORM_X8_TYPELESS: return "R24X8_UNORM";
    case DXGI_FORMAT_R10G10B10_XR_BIAS_A2_UNORM: return "R10G10B10A2_XR_BIAS";
    case DXGI_FORMAT_R16_TYPELESS: return "R16_UNORM";  // Nearly always a depth buffer.
    default: return format_name(format);
  }
}

std::optional<ChannelType> type_named(std::string_view name, uint32_t bits) {
  if (name == "UNORM") return ChannelType::Unorm;
  if (name == "UNORM_SRGB") return ChannelType::Srgb;
  if (name == "SNORM") return ChannelType::Snorm;
  if (name == "UINT") return ChannelType::Uint;
  if (name == "SINT") return ChannelType::Sint;
  if (name == "FLOAT") return ChannelType::Float;
  if (name == "SHAREDEXP") return ChannelType::SharedExponent;
  if (name == "XR_BIAS") return ChannelType::Biased;
  if (name == "TYPELESS") return bits >= 16 ? ChannelType::Float : ChannelType::Unorm;
  return std::nullopt;
}

uint32_t low_bits(uint64_t value, uint32_t bits) { return value & ((uint64_t{1} << bits) - 1); }

uint32_t read_bits(ByteView bytes, uint32_t first, uint32_t bits) {
  uint64_t word = 0;
  for (uint32_t end = (first + bits + 7) / 8; end > first / 8; --end) {
    word = word << 8 | bytes[end - 1];
  }
  return low_bits(word >> first % 8, bits);
}

double as_signed(uint32_t raw, uint32_t bits) {
  return static_cast<int32_t>(raw << (32 - bits)) >> (32 - bits);
}

// RGB9E5: nine bits with no hidden one, and an exponent biased by 15.
double shared_scale(ByteView bytes) {
  return std::ldexp(1.0, static_cast<int>(read_bits(bytes, 27, 5)) - 15 - 9);
}

double unorm(uint32_t raw, uint32_t bits) {
  return raw / static_cast<double>(low_bits(~uint64_t{0}, bits));
}

double channel_value(ChannelType type, uint32_t raw, uint32_t bits, ByteView texel) {
  switch (type) {
    case ChannelType::Unorm: return unorm(raw, bits);
    case ChannelType::Srgb: return srgb_to_linear(unorm(raw, bits));
    case ChannelType::Snorm:
      return std::max(as_signed(raw, bits) / low_bits(~uint64_t{0}, bits - 1), -1.0);
    case ChannelType::Uint: return raw;
    case ChannelType::Sint: return as_signed(raw, bits);
    case ChannelType::Float: return bits == 32 ? std::bit_cast<float>(raw) : small_float(raw, bits);
    case ChannelType::SharedExponent: return raw * shared_scale(texel);
    case ChannelType::Biased: return (raw - 384.0) / 510;
  }
  return 0;
}

}  // namespace

double small_float(uint32_t raw, uint32_t bits) {
  constexpr int kBias = 15;
  constexpr int kNotFinite = 31;
  const int fraction_bits = bits == 16 ? 10 : static_cast<int>(bits) - 5;
  const uint32_t fraction = low_bits(raw, fraction_bits);
  const int exponent = static_cast<int>(low_bits(raw >> fraction_bits, 5));
  const double sign = raw >> 15 ? -1 : 1;
  if (exponent == kNotFinite) {
    return fraction ? std::numeric_limits<double>::quiet_NaN()
                    : sign * std::numeric_limits<double>::infinity();
  }
  const uint32_t significand = exponent == 0 ? fraction : fraction | 1U << fraction_bits;
  return sign * std::ldexp(significand, std::max(exponent, 1) - kBias - fraction_bits);
}

std::optional<TexelDecoder> TexelDecoder::of(DXGI_FORMAT format) {
  const PlaneLayout plane = plane_layout(format, 0);
  if (plane.block_bytes == 0 || plane.block_width != 1) return std::nullopt;

  TexelDecoder decoder;
  decoder.texel_bytes_ = plane.block_bytes;
  std::string_view name = regular_name(plane.format);
  for (uint32_t first_bit = 0; !name.starts_with('_');) {
    if (name.empty()) return std::nullopt;
    uint32_t bits = 0;
    const auto [next, error] = std::from_chars(name.data() + 1, name.data() + name.size(), bits);
    if (error != std::errc()) return std::nullopt;
    if (const size_t index = kChannelLetters.find(name.front()); index != std::string_view::npos) {
      decoder.channels_.push_back({static_cast<uint32_t>(index), first_bit, bits});
    }
    first_bit += bits;
    name.remove_prefix(next - name.data());
  }

  if (decoder.channels_.empty()) return std::nullopt;
  const std::optional<ChannelType> type = type_named(name.substr(1), decoder.channels_[0].bits);
  if (!type) return std::nullopt;
  decoder.type_ = *type;
  return decoder;
}

Texel TexelDecoder::decode(ByteView bytes) const {
  const bool plain_alpha = type_ == ChannelType::Srgb || type_ == ChannelType::Biased;
  Texel texel = {0, 0, 0, 1};
  for (const Channel& channel : channels_) {
    const ChannelType type = plain_alpha && channel.index == kAlpha ? ChannelType::Unorm : type_;
    const uint32_t raw = read_bits(bytes, channel.first_bit, channel.bits);
    texel[channel.index] = channel_value(type, raw, channel.bits, bytes);
  }
  return texel;
}

double srgb_to_linear(double encoded) {
  return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
}

double linear_to_srgb(double linear) {
  return linear <= 0.0031308 ? linear * 12.92 : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
}

}  // namespace fp

#include "judge/texels.h"

#include <cstring>

#include "format/texel_format.h"

namespace fp::judge {
namespace {

using cpu::F4;

F4 magnitudes(F4 values) { return _mm_max_ps(values, -values); }

// A little more than the slope of the curve from sRGB to linear, at those linear values.
F4 srgb_slope(F4 linear) {
  const __m128 root = _mm_sqrt_ps(linear);
  F4 slope = _mm_max_ps(2.3F * root * _mm_sqrt_ps(_mm_sqrt_ps(_mm_sqrt_ps(root))),
                        cpu::all_of(1 / 12.92F));
  slope[kAlpha] = 1;
  return slope;
}

// How far a block's two endpoints are apart. Its first two texels are made to name them.
F4 endpoint_distance(const cpu::Codec& codec, DXGI_FORMAT family, const uint8_t* block) {
  constexpr uint8_t kOfTwoBits = 1 << 2, kOfThreeBits = 1 << 3;
  std::array<uint8_t, cpu::kLargestTexel> changed{};
  std::memcpy(changed.data(), block, codec.bytes);
  const bool has_colours = family <= DXGI_FORMAT_BC3_TYPELESS;
  if (has_colours) changed[codec.bytes - 4] = kOfTwoBits;
  if (family >= DXGI_FORMAT_BC3_TYPELESS) changed[2] = kOfThreeBits;
  if (family == DXGI_FORMAT_BC5_TYPELESS) changed[10] = kOfThreeBits;
  F4 ends[2]{cpu::as_floats(codec.read_in_block(changed.data(), 0)),
             cpu::as_floats(codec.read_in_block(changed.data(), 1))};
  for (F4& end : ends) {
    // Near enough to the curve of sRGB, on whose side the endpoints lie.
    if (codec.type == ChannelType::Srgb)
      end = F4{std::sqrt(end[0]), std::sqrt(end[1]), std::sqrt(end[2]), end[kAlpha]};
  }
  return magnitudes(ends[0] - ends[1]) * (codec.type == ChannelType::Srgb ? 1.25F : 1);
}

}  // namespace

bool decodes_exactly(const cpu::Codec& codec) {
  return codec.type > ChannelType::Snorm && codec.type != ChannelType::Biased;
}

Colour decoded(const cpu::Codec& codec, F4 value, const uint8_t* bytes) {
  if (decodes_exactly(codec)) return Colour::exactly(value);
  const F4 size = magnitudes(value);
  F4 error{};
  if (codec.is_compressed()) {
    const DXGI_FORMAT family = typeless_format(codec.format);
    if (family <= DXGI_FORMAT_BC5_TYPELESS)
      error = 0.03F * endpoint_distance(codec, family, bytes) +
              (family <= DXGI_FORMAT_BC3_TYPELESS ? 1 / 255.0F : 1 / 32767.0F);
  }
  if (codec.type == ChannelType::Srgb)
    error = (error + F4{0.5F, 0.5F, 0.5F, 0} / 255) * srgb_slope(size);
  error = size == 0 || size == 1 ? F4{} : error + size * 0x1p-22F;
  const Colour all = Colour::exactly(value).widened(error);
  return codec.type == ChannelType::Biased
             ? all
             : all.within({cpu::all_of(codec.type == ChannelType::Snorm ? -1 : 0), cpu::all_of(1)});
}

F4 step_at(const cpu::Codec& codec, F4 magnitude) {
  if (codec.type == ChannelType::Srgb) return srgb_slope(magnitude) / 255;
  if (codec.type <= ChannelType::Snorm || codec.type == ChannelType::Biased)
    return codec.is_compressed()
               ? cpu::all_of(codec.type == ChannelType::Snorm ? 1 / 127.0F : 1 / 255.0F)
               : 1 / codec.scale;
  if (codec.type == ChannelType::SharedExponent)
    return cpu::all_of(std::max({magnitude[0], magnitude[1], magnitude[2]}) * 0x1p-8F);
  if (codec.bits[0] == 32) return magnitude * 0x1p-22F;
  return _mm_max_ps(magnitude, cpu::all_of(0x1p-14F)) *
         (codec.bits[0] == 11 ? F4{0x1p-6F, 0x1p-6F, 0x1p-5F, 0} : cpu::all_of(0x1p-10F));
}

std::array<Bounds, 4> swizzled(const cpu::View& view, const std::array<Bounds, 4>& channels) {
  if (!view.swizzle) return channels;
  std::array<Bounds, 4> made;
  for (const auto [to, from] : std::views::zip(made, *view.swizzle))
    to = from < channels.size() ? channels[from]
                                : Bounds::exactly(from == 5 ? view.codec->one() : 0);
  return made;
}

}  // namespace fp::judge

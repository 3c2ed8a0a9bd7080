// The executor's codecs, against the decoder that shows images, which is written another way.
#include "cpu/codec.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <ranges>

#include "format/texel_format.h"

namespace fp::cpu {
namespace {

void for_random_texels(
    const std::function<void(const Codec&, const TexelDecoder&, const Bytes&)>& check) {
  std::mt19937 random(1);
  size_t formats = 0;
  for (uint32_t number = 1; number <= DXGI_FORMAT_B4G4R4A4_UNORM; ++number) {
    const auto format = static_cast<DXGI_FORMAT>(number);
    const Codec* codec = Codec::of(format);
    const std::optional<TexelDecoder> decoder = TexelDecoder::of(format);
    if (!codec || !decoder) continue;
    ++formats;
    SCOPED_TRACE(format_name(format));
    for (int round = 0; round < 200; ++round) {
      Bytes texel(codec->bytes);
      std::ranges::generate(texel, std::ref(random));
      check(*codec, *decoder, texel);
    }
  }
  EXPECT_GT(formats, 70);
}

double value_of(const Codec& codec, uint32_t word) {
  if (!codec.is_integer()) return std::bit_cast<float>(word);
  return codec.type == ChannelType::Sint ? static_cast<double>(static_cast<int32_t>(word)) : word;
}

TEST(Codec, ReadsWhatTheDecoderReads) {
  for_random_texels([](const Codec& codec, const TexelDecoder& decoder, const Bytes& texel) {
    const Texel wanted = decoder.decode(texel);
    for (int channel = 0; channel < 4; ++channel) {
      const double found = value_of(codec, codec.read(texel.data())[channel]);
      if (std::isfinite(wanted[channel])) {
        ASSERT_NEAR(found, wanted[channel],
                    codec.is_integer() ? 0 : std::abs(wanted[channel]) * 2e-7);
      } else {
        ASSERT_TRUE(std::isnan(wanted[channel]) ? std::isnan(found) : found == wanted[channel]);
      }
    }
  });
}

TEST(Codec, WritesBackWhatItRead) {
  for_random_texels([](const Codec& codec, const TexelDecoder& decoder, const Bytes& texel) {
    Bytes again(texel.size());
    codec.write(again.data(), codec.read(texel.data()));
    for (const auto [found, wanted] : std::views::zip(decoder.decode(again), decoder.decode(texel)))
      ASSERT_TRUE(found == wanted || (std::isnan(found) && std::isnan(wanted)))
          << found << " " << wanted;
  });
}

TEST(Codec, ClampsWhatDoesNotFit) {
  std::array<uint8_t, 4> texel{};
  Codec::of(DXGI_FORMAT_R8G8B8A8_UNORM)->write(texel.data(), as_bits(F4{-1, 2, NAN, 0.25F}));
  EXPECT_EQ(texel, (std::array<uint8_t, 4>{0, 255, 0, 64}));
  Codec::of(DXGI_FORMAT_R8G8B8A8_SINT)
      ->write(texel.data(), std::bit_cast<U4>(I4{-200, 200, -1, 5}));
  EXPECT_EQ(texel, (std::array<uint8_t, 4>{128, 127, 255, 5}));
}

}  // namespace
}  // namespace fp::cpu

// What a value may become in a format, against what the executor stores.
#include "judge/layout.h"

#include <gtest/gtest.h>

#include <random>

namespace fp::judge {
namespace {

const Precision kStated = Precision::of(Standard::Direct3d, Strictness::Stated);

TEST(Layout, AStoredValueIsOneOfAtMostTwoNeighbours) {
  std::mt19937 random(2);
  std::uniform_real_distribution<float> values(-1.5, 1.5);
  for (const DXGI_FORMAT format :
       {DXGI_FORMAT_R8G8B8A8_UNORM, DXGI_FORMAT_B8G8R8A8_UNORM_SRGB, DXGI_FORMAT_R8G8B8A8_SNORM,
        DXGI_FORMAT_R10G10B10A2_UNORM, DXGI_FORMAT_B5G6R5_UNORM, DXGI_FORMAT_R16G16_UNORM,
        DXGI_FORMAT_R11G11B10_FLOAT, DXGI_FORMAT_R16G16B16A16_FLOAT, DXGI_FORMAT_R32G32_FLOAT}) {
    const cpu::Codec& codec = *cpu::Codec::of(format);
    const Layout& layout = Layout::of(codec);
    for (int round = 0; round < 500; ++round) {
      const cpu::F4 colour{values(random), values(random), values(random), values(random)};
      std::array<uint8_t, cpu::kLargestTexel> texel{};
      codec.write(texel.data(), cpu::as_bits(colour));
      for (const uint32_t index : cpu::Lanes{codec.channels}) {
        const Channel& channel = layout.channels[index];
        const Ranks allowed = channel.stored(Bounds::of(colour[index]), kStated);
        const Ranks found = channel.read(texel.data());
        ASSERT_TRUE(allowed.holds(found)) << format << ": " << colour[index];
        ASSERT_LE(allowed.most - allowed.least, 1) << format << ": " << colour[index];
        ASSERT_NEAR(channel.number(found.least), cpu::as_floats(codec.read(texel.data()))[index],
                    1e-6);
      }
    }
  }
}

TEST(Layout, Direct3dAllowsSixTenthsOfAStepAndVulkanEitherNeighbour) {
  const Channel byte{.type = ChannelType::Unorm, .bits = 8};
  const Precision vulkan = Precision::of(Standard::Vulkan, Strictness::Stated);
  EXPECT_EQ(byte.stored(Bounds::of(100.45 / 255), kStated), (Ranks{100, 101}));
  EXPECT_EQ(byte.stored(Bounds::of(100.35 / 255), kStated), (Ranks{100, 100}));
  EXPECT_EQ(byte.stored(Bounds::of(100.35 / 255), vulkan), (Ranks{100, 101}));
  EXPECT_EQ(byte.stored(Bounds::of(1), vulkan), (Ranks{255, 255}));
}

}  // namespace
}  // namespace fp::judge

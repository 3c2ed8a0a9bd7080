#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "format/texel_decode.h"
#include "format/texel_format.h"

namespace fp {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

auto fields(const PlaneLayout& p) {
  return std::array<uint32_t, 6>{p.format,       p.block_bytes, p.block_width,
                                 p.block_height, p.subsample_x, p.subsample_y};
}

void expect_plane(DXGI_FORMAT format, uint32_t plane, const PlaneLayout& expected) {
  EXPECT_EQ(fields(plane_layout(format, plane)), fields(expected)) << format_name(format);
}

Texel decode(DXGI_FORMAT format, uint64_t low, uint64_t high = 0) {
  const uint64_t words[] = {low, high};
  const TexelDecoder decoder = TexelDecoder::of(format).value();
  return decoder.decode(view_bytes(words, decoder.texel_bytes()));
}

TEST(TexelFormat, EveryFormatHasANameAndALayout) {
  for (uint32_t number = 1; number <= DXGI_FORMAT_B4G4R4A4_UNORM; ++number) {
    const auto format = static_cast<DXGI_FORMAT>(number);
    EXPECT_EQ(format_named(format_name(format)), format);
    for (uint32_t plane = 0; plane < plane_count(format); ++plane) {
      EXPECT_GT(plane_layout(format, plane).block_bytes, 0U) << format_name(format);
    }
    EXPECT_EQ(plane_layout(typeless_format(format), 0).block_bytes,
              plane_layout(format, 0).block_bytes);
  }
}

TEST(TexelFormat, AnUnknownFormatHasNoLayout) {
  const auto unknown = static_cast<DXGI_FORMAT>(120);
  EXPECT_EQ(format_name(unknown), "UNKNOWN");
  EXPECT_EQ(typeless_format(unknown), unknown);
  EXPECT_EQ(plane_layout(unknown, 0).block_bytes, 0U);
  EXPECT_EQ(plane_layout(DXGI_FORMAT_R8_UNORM, 1).block_bytes, 0U);
  EXPECT_FALSE(format_named("R7_UNORM"));
}

TEST(TexelFormat, DepthAndStencilArePlanes) {
  expect_plane(DXGI_FORMAT_D16_UNORM, 0, {DXGI_FORMAT_R16_UNORM, 2});
  expect_plane(DXGI_FORMAT_D32_FLOAT, 0, {DXGI_FORMAT_R32_FLOAT, 4});
  expect_plane(DXGI_FORMAT_R24G8_TYPELESS, 0, {DXGI_FORMAT_R24_UNORM_X8_TYPELESS, 4});
  expect_plane(DXGI_FORMAT_D24_UNORM_S8_UINT, 1, {DXGI_FORMAT_R8_UINT, 1});
  expect_plane(DXGI_FORMAT_D32_FLOAT_S8X24_UINT, 0, {DXGI_FORMAT_R32_FLOAT, 4});
  expect_plane(DXGI_FORMAT_R32G8X24_TYPELESS, 1, {DXGI_FORMAT_R8_UINT, 1});
  expect_plane(DXGI_FORMAT_R32_TYPELESS, 0, {DXGI_FORMAT_R32_TYPELESS, 4});
  EXPECT_FALSE(has_stencil(DXGI_FORMAT_D32_FLOAT));
}

TEST(TexelFormat, BlocksAndVideoPlanes) {
  expect_plane(DXGI_FORMAT_BC1_UNORM, 0, {DXGI_FORMAT_BC1_UNORM, 8, 4, 4});
  expect_plane(DXGI_FORMAT_BC7_UNORM, 0, {DXGI_FORMAT_BC7_UNORM, 16, 4, 4});
  expect_plane(DXGI_FORMAT_YUY2, 0, {DXGI_FORMAT_YUY2, 4, 2, 1});
  expect_plane(DXGI_FORMAT_NV12, 1, {DXGI_FORMAT_R8G8_UNORM, 2, 1, 1, 2, 2});
  expect_plane(DXGI_FORMAT_P010, 0, {DXGI_FORMAT_R16_UNORM, 2});
  expect_plane(DXGI_FORMAT_V208, 2, {DXGI_FORMAT_R8_UNORM, 1, 1, 1, 1, 2});
}

TEST(TexelDecode, CoversEveryFormatOfPlainTexels) {
  for (uint32_t number = 1; number <= DXGI_FORMAT_B8G8R8X8_UNORM_SRGB; ++number) {
    const auto format = static_cast<DXGI_FORMAT>(number);
    EXPECT_EQ(TexelDecoder::of(format).has_value(), plane_layout(format, 0).block_width == 1)
        << format_name(format);
  }
  for (const DXGI_FORMAT format : {DXGI_FORMAT_UNKNOWN, DXGI_FORMAT_AYUV, DXGI_FORMAT_Y410,
                                   DXGI_FORMAT_A8P8, DXGI_FORMAT_AI44, DXGI_FORMAT_BC7_UNORM}) {
    EXPECT_FALSE(TexelDecoder::of(format)) << format_name(format);
  }
}

TEST(TexelDecode, Normalised) {
  EXPECT_EQ(decode(DXGI_FORMAT_R8G8B8A8_UNORM, 0x663300ff), (Texel{1, 0, 0.2, 0.4}));
  EXPECT_EQ(decode(DXGI_FORMAT_B8G8R8A8_UNORM, 0x663300ff), (Texel{0.2, 0, 1, 0.4}));
  EXPECT_EQ(decode(DXGI_FORMAT_B8G8R8X8_UNORM, 0x663300ff), (Texel{0.2, 0, 1, 1}));
  EXPECT_EQ(decode(DXGI_FORMAT_A8_UNORM, 0x33), (Texel{0, 0, 0, 0.2}));
  EXPECT_EQ(decode(DXGI_FORMAT_R16G16_UNORM, 0x3333ffff), (Texel{1, 0.2, 0, 1}));
  EXPECT_EQ(decode(DXGI_FORMAT_R8G8B8A8_SNORM, 0x017f8180), (Texel{-1, -1, 1, 1.0 / 127}));
  EXPECT_EQ(decode(DXGI_FORMAT_R16_SNORM, 0xffff), (Texel{-1.0 / 32767, 0, 0, 1}));
}

TEST(TexelDecode, Packed) {
  EXPECT_EQ(decode(DXGI_FORMAT_B5G6R5_UNORM, 0b11111'010101'00000), (Texel{1, 1.0 / 3, 0, 1}));
  EXPECT_EQ(decode(DXGI_FORMAT_B5G5R5A1_UNORM, 0b0'00001'00000'11111), (Texel{1.0 / 31, 0, 1, 0}));
  EXPECT_EQ(decode(DXGI_FORMAT_B4G4R4A4_UNORM, 0x630f), (Texel{0.2, 0, 1, 0.4}));
  EXPECT_EQ(decode(DXGI_FORMAT_A4B4G4R4_UNORM, 0x630f), (Texel{0.4, 0.2, 0, 1}));
  EXPECT_EQ(decode(DXGI_FORMAT_R10G10B10A2_UNORM, 0x800553ff),
            (Texel{1, 340.0 / 1023, 0, 2.0 / 3}));
  EXPECT_EQ(decode(DXGI_FORMAT_R10G10B10_XR_BIAS_A2_UNORM, 384 | 894 << 10 | 639 << 20 | 1 << 30),
            (Texel{0, 1, 0.5, 1.0 / 3}));
}

TEST(TexelDecode, SrgbLeavesAlphaAlone) {
  const Texel texel = decode(DXGI_FORMAT_R8G8B8A8_UNORM_SRGB, 0x33ff0a80);
  EXPECT_NEAR(texel[0], 0.21586, 1e-5);
  EXPECT_NEAR(texel[1], 0.003035, 1e-6);
  EXPECT_NEAR(texel[2], 1, 1e-12);
  EXPECT_EQ(texel[3], 0.2);
}

TEST(TexelDecode, Floats) {
  EXPECT_EQ(decode(DXGI_FORMAT_R16G16B16A16_FLOAT, 0x0001'7bff'c100'3c00),
            (Texel{1, -2.5, 65504, 0x1p-24}));
  const Texel odd = decode(DXGI_FORMAT_R16G16B16A16_FLOAT, 0x8000'7e00'fc00'7c00);
  EXPECT_EQ(odd[0], kInfinity);
  EXPECT_EQ(odd[1], -kInfinity);
  EXPECT_TRUE(std::isnan(odd[2]));
  EXPECT_TRUE(odd[3] == 0 && std::signbit(odd[3]));
  EXPECT_EQ(decode(DXGI_FORMAT_R32G32B32_FLOAT, 0xc0200000'3f800000, 0x3e000000),
            (Texel{1, -2.5, 0.125, 1}));
  EXPECT_EQ(decode(DXGI_FORMAT_R11G11B10_FLOAT, 0x3e0 | 0x7bf << 11 | 0x1c0U << 22),
            (Texel{1.5, 65024, 0.5, 1}));
  EXPECT_EQ(decode(DXGI_FORMAT_R11G11B10_FLOAT, 1 | 0x7c0 << 11 | 1 << 22),
            (Texel{0x1p-20, kInfinity, 0x1p-19, 1}));
  EXPECT_EQ(decode(DXGI_FORMAT_R9G9B9E5_SHAREDEXP, 256 | 128 << 9 | 511 << 18 | 16U << 27),
            (Texel{1, 0.5, 511.0 / 256, 1}));
}

TEST(TexelDecode, IntegersAreExact) {
  EXPECT_EQ(decode(DXGI_FORMAT_R32G32B32A32_UINT, 0x01000001'ffffffff, 0x00000007'00000000),
            (Texel{4294967295, 16777217, 0, 7}));
  EXPECT_EQ(decode(DXGI_FORMAT_R32G32_SINT, 0xffffffff'80000000), (Texel{-2147483648.0, -1, 0, 1}));
  EXPECT_EQ(decode(DXGI_FORMAT_R8G8_SINT, 0x7f80), (Texel{-128, 127, 0, 1}));
  EXPECT_EQ(decode(DXGI_FORMAT_R10G10B10A2_UINT, 0xc03007ff), (Texel{1023, 1, 3, 3}));
}

TEST(TexelDecode, DepthIgnoresItsSpareBits) {
  EXPECT_EQ(decode(DXGI_FORMAT_R24_UNORM_X8_TYPELESS, 0xab333333)[0], 0.2);
  EXPECT_EQ(decode(DXGI_FORMAT_D24_UNORM_S8_UINT, 0x00ffffff)[0], 1);
  EXPECT_EQ(decode(DXGI_FORMAT_D16_UNORM, 0x6666)[0], 0.4);
  EXPECT_EQ(decode(DXGI_FORMAT_D32_FLOAT, 0x3e800000)[0], 0.25);
}

}  // namespace
}  // namespace fp

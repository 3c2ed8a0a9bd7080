#include "inspect/texel_error.h"

#include <gtest/gtest.h>

#include "base/error.h"
#include "inspect/difference_pictures.h"

namespace fp {
namespace {

using Words = std::vector<uint32_t>;

ByteView view(const Words& words) { return view_bytes(words.data(), words.size() * 4); }

// One row of texels that are a word each.
CheckpointInfo row_of(const std::string& format, size_t width) {
  return {.format = format, .width = width, .height = 1, .depth = 1, .samples = 1};
}

TexelError measure(const std::string& format, const Words& expected, const Words& actual,
                   const Tolerance& tolerance = {}) {
  return measure_error(row_of(format, expected.size()), view(expected), view(actual), tolerance);
}

constexpr uint32_t kOne = 0x3f800000;
constexpr uint32_t kSign = 0x80000000;
constexpr uint32_t kInfinityBits = 0x7f800000;
constexpr uint32_t kNanBits = 0x7fc00000;

TEST(TexelErrors, FloatsCountUlpsOfTheirOwnFormat) {
  EXPECT_EQ(measure("R32_FLOAT", {kOne - 1}, {kOne + 2}).largest, 3);
  EXPECT_EQ(measure("R32_FLOAT", {kSign | 2}, {3}).largest, 5);
  EXPECT_EQ(measure("R16G16_FLOAT", {0x8001'3c00}, {0x0003'3c01}).largest, 4);
  EXPECT_EQ(measure("R11G11B10_FLOAT", {0x3ff}, {0x400}).largest, 1);
  EXPECT_EQ(measure("R11G11B10_FLOAT", {5U << 22}, {9U << 22}).largest, 4);
  EXPECT_EQ(measure("R9G9B9E5_SHAREDEXP", {15U << 27 | 300}, {16U << 27 | 151}).largest, 2);
}

TEST(TexelErrors, OtherFormatsCountSteps) {
  EXPECT_EQ(measure("R8G8B8A8_UNORM_SRGB", {0x00'7f'00'10}, {0x00'82'00'11}).largest, 3);
  EXPECT_EQ(measure("R10G10B10A2_UNORM", {255 << 10}, {256 << 10}).largest, 1);
  EXPECT_EQ(measure("R8G8B8A8_SNORM", {0xff}, {0x01}).largest, 2);
  EXPECT_EQ(measure("R8G8B8A8_SNORM", {0x80}, {0x81}).largest, 0);
  EXPECT_EQ(measure("R32_SINT", {UINT32_MAX}, {1}).largest, 2);
  EXPECT_EQ(measure("R32_UINT", {UINT32_MAX}, {0}).largest, UINT32_MAX);
  EXPECT_EQ(measure("R24_UNORM_X8_TYPELESS", {0x00'00ffff}, {0xff'010000}).largest, 1);
}

TEST(TexelErrors, BuffersCountWordsAndHaveNoPsnr) {
  const Bytes expected{1, 0, 0, 0, 255, 0};
  const Bytes actual{1, 0, 0, 0, 1, 1};
  const TexelError error = measure_error({}, expected, actual, {.ulps = 9, .steps = 9, .psnr = 0});
  EXPECT_EQ(std::tuple(error.count, error.total, error.first, error.largest),
            std::tuple(1, 2, 1, 2));
  EXPECT_FALSE(error.psnr || error.tolerated);
  EXPECT_TRUE(measure_error({}, expected, actual, {.words = 2}).tolerated);
}

TEST(TexelErrors, NoLimitOnErrorOrPsnrToleratesANan) {
  for (const Words& other : {Words{kNanBits}, Words{kInfinityBits}}) {
    const TexelError error = measure("R32_FLOAT", {kInfinityBits - 1}, other, {.ulps = UINT64_MAX});
    EXPECT_EQ(error.not_finite, 1);
    EXPECT_FALSE(error.tolerated || error.psnr);
    EXPECT_FALSE(measure("R32_FLOAT", other, {kOne}, {.psnr = 0}).tolerated);
  }
}

TEST(TexelErrors, EqualValuesInOtherBitsDifferByNothing) {
  const Words expected{0, kNanBits};
  const Words actual{kSign, kSign | kNanBits | 1};
  const TexelError error = measure("R32_FLOAT", expected, actual);
  EXPECT_EQ(std::tuple(error.count, error.largest, error.not_finite), std::tuple(2, 0, 0));
  EXPECT_FALSE(error.tolerated);
  EXPECT_TRUE(measure("R32_FLOAT", expected, actual, {.ulps = 0}).tolerated);
}

TEST(TexelErrors, PsnrTakesItsPeakFromTheFormatOrTheExpectedImage) {
  EXPECT_NEAR(measure("R8G8B8A8_UNORM", {0}, {0x01010101}).psnr.value(), 48.131, 0.001);
  constexpr uint32_t kTwo = 0x40000000;
  constexpr uint32_t kFour = 0x40800000;
  EXPECT_NEAR(measure("R32_FLOAT", {kTwo}, {kFour}).psnr.value(), 0, 0.001);
}

TEST(TexelErrors, EveryLimitThatAppliesMustHold) {
  const auto tolerates = [](const Tolerance& tolerance) {
    return measure("R8G8B8A8_UNORM", {0, 0, 0}, {0, 1, 9}, tolerance).tolerated;
  };
  EXPECT_FALSE(tolerates({.ulps = 9}));
  EXPECT_FALSE(tolerates({.steps = 8}));
  EXPECT_TRUE(tolerates({.steps = 9}));
  EXPECT_FALSE(tolerates({.outliers = 1}));
  EXPECT_TRUE(tolerates({.steps = 1, .outliers = 1}));
  EXPECT_TRUE(tolerates({.psnr = 39}));
  EXPECT_FALSE(tolerates({.steps = 9, .psnr = 40}));
}

TEST(TexelErrors, BytesThatDoNotFitAreRefused) {
  EXPECT_THROW(measure("R32_UINT", {0}, {0, 0}), Error);
  EXPECT_THROW(measure("R32G32_UINT", {0}, {1}), Error);
}

TEST(DifferencePictures, ShareAScaleAndKeepOneTexelWhenShrunk) {
  const auto pictures =
      difference_pictures(row_of("R32_UINT", 4), view({0, 0, 0, 51}), view({0, 0, 0, 255}), 2);
  ASSERT_TRUE(pictures);
  EXPECT_EQ(pictures->expected.rgb, (Bytes{0, 0, 0, 51, 51, 51}));
  EXPECT_EQ(pictures->actual.rgb, (Bytes{0, 0, 0, 255, 255, 255}));
  EXPECT_EQ(pictures->difference.rgb, (Bytes{0, 0, 0, 255, 0, 0}));
}

}  // namespace
}  // namespace fp

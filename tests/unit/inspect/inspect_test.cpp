#include <gtest/gtest.h>

#include <limits>

#include "base/error.h"
#include "inspect/picture.h"

namespace fp {
namespace {

CheckpointInfo image(const std::string& format, const std::string& resource_format,
                     uint64_t width) {
  return {.resource_format = resource_format,
          .format = format,
          .width = width,
          .height = 1,
          .depth = 1};
}

// One level for each texel of a format with one channel.
template <class T>
Bytes greys(const std::string& format, const std::string& resource_format, std::vector<T> texels) {
  const Picture picture = make_picture(image(format, resource_format, texels.size()),
                                       view_bytes(texels.data(), texels.size() * sizeof(T)));
  Bytes levels;
  for (size_t at = 0; at < picture.rgb.size(); at += 3) levels.push_back(picture.rgb[at + 1]);
  return levels;
}

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
constexpr float kInfinity = std::numeric_limits<float>::infinity();

TEST(Picture, FloatsAreClampedAndEncoded) {
  EXPECT_EQ(greys<float>("R32_FLOAT", "R32_FLOAT", {-1, 0.5, 40, kNan, kInfinity}),
            (Bytes{0, 188, 255, 0, 255}));
}

TEST(Picture, DepthIsStretchedOverItsFiniteRange) {
  for (const char* const resource : {"D32_FLOAT", "R32_TYPELESS", "R32G8X24_TYPELESS"}) {
    EXPECT_EQ(greys<float>("R32_FLOAT", resource, {0.75, 0.8, 1, kInfinity}),
              (Bytes{0, 51, 255, 255}));
  }
  EXPECT_EQ(greys<float>("R32_FLOAT", "D32_FLOAT", {1, 1}), (Bytes{255, 255}));
}

TEST(Picture, IntegersAreStretchedFromZero) {
  EXPECT_EQ(greys<uint8_t>("R8_UINT", "D24_UNORM_S8_UINT", {1, 5}), (Bytes{51, 255}));
  EXPECT_EQ(greys<int8_t>("R8_SINT", "R8_SINT", {-1, 0, 4}), (Bytes{0, 51, 255}));
  EXPECT_EQ(greys<uint8_t>("R8_UINT", "R8_UINT", {0, 0}), (Bytes{0, 0}));
}

TEST(Picture, SignedValuesAndLoneAlphaShow) {
  EXPECT_EQ(greys<int8_t>("R8_SNORM", "R8_SNORM", {-127, 0, 127}), (Bytes{0, 128, 255}));
  EXPECT_EQ(greys<uint8_t>("A8_UNORM", "A8_UNORM", {7}), (Bytes{7}));
}

TEST(Picture, EightBitColoursKeepTheirBytes) {
  for (const char* const format : {"B8G8R8A8_UNORM", "B8G8R8A8_UNORM_SRGB"}) {
    for (int level = 0; level < 256; ++level) {
      const auto byte = static_cast<uint8_t>(level);
      EXPECT_EQ(make_picture(image(format, format, 1), Bytes{byte, 2, 3, 0}).rgb,
                (Bytes{3, 2, byte}));
    }
  }
}

TEST(Picture, SizesThatDoNotFitAreRefused) {
  EXPECT_THROW(make_picture(image("R8_UNORM", "R8_UNORM", 3), Bytes(2)), Error);
  EXPECT_TRUE(why_no_picture(image("R8_UNORM", "R8_UNORM", 16385)));
  EXPECT_FALSE(why_no_picture(image("R8_UNORM", "R8_UNORM", 16384)));
}

TEST(Picture, ItsFileNameIsPlain) {
  CheckpointInfo checkpoint{.id = CheckpointId{7},
                            .kind = "target",
                            .resource_name = "../C:\\shadow map\n",
                            .resource_format = "R24G8_TYPELESS",
                            .mip = 1,
                            .plane = 1};
  EXPECT_EQ(picture_file_name(checkpoint), "0007-target-C_shadow_map-mip_1-stencil.png");
  checkpoint.resource_name = std::string(1000, 'a');
  EXPECT_LT(picture_file_name(checkpoint).size(), 100U);
}

}  // namespace
}  // namespace fp

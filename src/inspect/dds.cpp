#include "inspect/image_files.h"
#include "inspect/texel_image.h"

namespace fp {
namespace {

// From Microsoft's reference of DDS_HEADER, DDS_PIXELFORMAT and DDS_HEADER_DXT10.
constexpr uint32_t kHasCapsSizeAndFormat = 0x1007;
constexpr uint32_t kHasPitch = 0x8;
constexpr uint32_t kHasLinearSize = 0x80000;
constexpr uint32_t kHasDepth = 0x800000;
constexpr uint32_t kHasFourCc = 0x4;
constexpr uint32_t kCapsTexture = 0x1000;
constexpr uint32_t kCapsComplex = 0x8;
constexpr uint32_t kCaps2Volume = 0x200000;
constexpr uint32_t kTexture2d = 3;
constexpr uint32_t kTexture3d = 4;

struct DdsStart {
  std::array<char, 4> magic = {'D', 'D', 'S', ' '};
  uint32_t header_size = 124;
  uint32_t flags = 0;
  uint32_t height = 0;
  uint32_t width = 0;
  uint32_t pitch_or_linear_size = 0;
  uint32_t depth = 0;
  uint32_t mips = 1;
  std::array<uint32_t, 11> reserved{};
  uint32_t pixel_format_size = 32;
  uint32_t pixel_format_flags = kHasFourCc;
  std::array<char, 4> four_cc = {'D', 'X', '1', '0'};
  std::array<uint32_t, 5> masks{};
  std::array<uint32_t, 5> caps{};
  uint32_t format = 0;
  uint32_t dimension = 0;
  uint32_t misc_flags = 0;
  uint32_t array_size = 1;
  uint32_t alpha_mode = 0;
};
static_assert(sizeof(DdsStart) == 4 + 124 + 20);

}  // namespace

Bytes encode_dds(const CheckpointInfo& checkpoint, ByteView sample) {
  const PlaneLayout layout = copy_layout(checkpoint);
  if (layout.block_bytes == 0) require_picture(checkpoint);
  require_image_size(checkpoint, sample);
  const bool compressed = layout.block_height > 1;
  const bool volume = checkpoint.depth > 1;
  const DdsStart start{
      .flags = kHasCapsSizeAndFormat | (compressed ? kHasLinearSize : kHasPitch) |
               (volume ? kHasDepth : 0),
      .height = static_cast<uint32_t>(checkpoint.height),
      .width = static_cast<uint32_t>(checkpoint.width),
      .pitch_or_linear_size = static_cast<uint32_t>(
          image_bytes(layout, checkpoint.width, compressed ? checkpoint.height : 1)),
      .depth = static_cast<uint32_t>(checkpoint.depth),
      .caps = {kCapsTexture | (volume ? kCapsComplex : 0), volume ? kCaps2Volume : 0},
      .format = static_cast<uint32_t>(layout.format),
      .dimension = volume ? kTexture3d : kTexture2d};
  Bytes file(sizeof start + sample.size());
  std::ranges::copy(sample, std::ranges::copy(view_bytes(&start, sizeof start), file.begin()).out);
  return file;
}

}  // namespace fp

// Decodes a checkpoint or a row of `contents` into texels, whatever its format.
#pragma once

#include "format/block_decode.h"
#include "inspect/checkpoints.h"

namespace fp {

enum class TexelType : uint8_t { Float32, Uint32, Int32 };

// The values that a shader would load: sRGB colours come out linear. A channel that the format
// lacks is 0, or 1 for alpha.
struct TexelImage {
  uint32_t width = 0;
  uint32_t height = 0;
  TexelType type = TexelType::Float32;
  std::string channels;  // Those that the format has, in this order: "RGBA", "RG", "A".
  bool srgb = false;     // The format is sRGB.
  bool depth = false;    // The values are most likely depth.
  Bytes rgba;            // Four little-endian values of `type` for each texel, row by row.
};

// Why it cannot be decoded, as "it is a buffer". Empty if it can.
std::optional<std::string> why_no_picture(const CheckpointInfo& checkpoint);

// `z` is a slice of a volume, below checkpoint.depth: 0 is the volume's slice checkpoint.start. A
// wrong `z` or `sample`, or a row with no picture, throws an Error that says what is valid.
TexelImage decode_image(const FrameFile& file, const CheckpointInfo& checkpoint, uint64_t z,
                        uint64_t sample);

// How its texels lie in its bytes.
PlaneLayout copy_layout(const CheckpointInfo& checkpoint);

// Depth that is also sampled lives in a typeless resource, so those count too.
bool holds_depth(const CheckpointInfo& checkpoint);

// Each throws an Error that names the cause. `sample` is one sample's bytes.
void require_picture(const CheckpointInfo& checkpoint);
void require_image_size(const CheckpointInfo& checkpoint, ByteView sample);

// A channel as the bits of a 32-bit integer or float.
uint32_t channel_word(double value, bool integer);

// Walks over the texels of one sample, whose bytes it borrows.
class SampleTexels {
 public:
  // Makes both of the checks above.
  SampleTexels(const CheckpointInfo& checkpoint, ByteView sample);

  const BlockDecoder& decoder() const { return decoder_; }

  // Calls visit(x, y, texel).
  template <class Visit>
  void for_slice(size_t z, Visit visit) const {
    const size_t start = z * image_bytes(decoder_.layout(), width_, height_);
    decoder_.for_each_texel(bytes_.subspan(start), width_, height_, visit);
  }

  // The same, with a volume's slices one below another.
  template <class Visit>
  void for_all(Visit visit) const {
    for (size_t z = 0; z < depth_; ++z) {
      for_slice(z,
                [&](size_t x, size_t y, const Texel& texel) { visit(x, z * height_ + y, texel); });
    }
  }

 private:
  BlockDecoder decoder_;
  size_t width_;
  size_t height_;
  size_t depth_;
  ByteView bytes_;
};

}  // namespace fp

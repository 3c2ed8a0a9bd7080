// Decodes a checkpoint or a row of `contents` into texels, whatever its format.
#pragma once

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

}  // namespace fp

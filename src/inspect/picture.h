// Turns a checkpoint into a picture that is useful to look at.
#pragma once

#include "inspect/texel_image.h"

namespace fp {

// Eight bits each of red, green and blue. There is no alpha, which would often hide it all.
struct Picture {
  uint32_t width = 0;
  uint32_t height = 0;
  Bytes rgb;
};

// `bytes` is one sample of a checkpoint that has a picture. A volume's slices go one below another.
Picture make_picture(const CheckpointInfo& checkpoint, ByteView bytes);

// As 0007-target-shadow_map-mip_1.png. Whatever the capture holds, it is one plain, short name.
std::string picture_file_name(const CheckpointInfo& checkpoint);

}  // namespace fp

// Encodes images as files. `sample` is one sample's bytes.
#pragma once

#include "inspect/picture.h"

namespace fp {

Bytes encode_png(const Picture& picture);

// Uncompressed scan lines, with a channel for each that the format has: UINT for integers, and
// FLOAT for the rest. A volume's slices go one below another.
Bytes encode_exr(const CheckpointInfo& checkpoint, ByteView sample);

// A DX10 header, then the bytes as they are. A run of bytes throws an Error.
Bytes encode_dds(const CheckpointInfo& checkpoint, ByteView sample);

}  // namespace fp

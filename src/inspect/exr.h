// Encodes texels as an OpenEXR file.
#pragma once

#include "inspect/checkpoints.h"

namespace fp {

// Uncompressed scan lines, with a channel for each that the format has: UINT for integers, and
// FLOAT for the rest. `sample` is one sample's bytes. A volume's slices go one below another.
Bytes encode_exr(const CheckpointInfo& checkpoint, ByteView sample);

}  // namespace fp

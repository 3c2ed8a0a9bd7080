// Wraps a texture's bytes in a DDS file.
#pragma once

#include "inspect/checkpoints.h"

namespace fp {

// A DX10 header, then `sample`, one sample's bytes, as they are. A run of bytes throws an Error.
Bytes encode_dds(const CheckpointInfo& checkpoint, ByteView sample);

}  // namespace fp

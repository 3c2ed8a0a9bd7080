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

// NumPy's format, with the values of encode_exr: rows, columns and the format's own channels, in a
// volume of several slices after those.
Bytes encode_npy(const CheckpointInfo& checkpoint, ByteView sample);

// As the extension of `path` says. With no `sample`, a .raw has all, and the others the first.
Bytes encode_for(const FrameFile& file, const CheckpointInfo& copy, std::optional<uint64_t> sample,
                 const std::filesystem::path& path);

}  // namespace fp

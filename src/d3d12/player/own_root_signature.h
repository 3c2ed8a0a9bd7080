// The root signature of the tool's own shaders.
#pragma once

#include "d3d12/player/gpu.h"

namespace fp {

// b0, a table of t0, and the root views t1 and u0.
enum OwnParameter : uint8_t { kOwnConstants, kOwnTexture, kOwnSource, kOwnOutput };

constexpr uint32_t kOwnConstantCount = 14;

ByteView serialized_own_root_signature();
Owned<ID3D12RootSignature> make_own_root_signature(const Gpu& gpu);

}  // namespace fp

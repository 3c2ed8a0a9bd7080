// The fields that DXBC and DXIL programs encode alike.
#pragma once

#include "d3d12/shader/shader_info.h"

namespace fp {

// From the first word of a program. Throws an Error for an unknown stage.
Stage stage_of_version(uint32_t version_token);

// The registers from `first` to `last`, which is UINT32_MAX for an unbounded range. Throws an Error
// if they are in the wrong order.
ShaderBinding binding_of_range(D3D12_DESCRIPTOR_RANGE_TYPE type, uint32_t space, uint32_t first,
                               uint32_t last);

}  // namespace fp

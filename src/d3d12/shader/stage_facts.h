// What the code of a vertex or a pixel shader tells beyond its signatures. Each throws an Error for
// bad input.
#pragma once

#include "d3d12/shader/container.h"
#include "d3d12/shader/shader_info.h"

namespace fp {

// The input registers from which a vertex shader works out SV_Position.
std::set<uint32_t> position_inputs(const Container& shader);

bool can_discard(const Container& shader);

// As "6_2". Empty for DXBC.
std::string dxil_model(const Container& shader);

}  // namespace fp

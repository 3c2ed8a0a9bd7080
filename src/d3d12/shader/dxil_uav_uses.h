// Finds which UAVs the instructions of a DXIL module store to, count with, or change atomically.
#pragma once

#include "d3d12/shader/dxil_indices.h"
#include "d3d12/shader/dxil_referents.h"

namespace fp::dxil {

// A UAV whose handles cannot be followed stays as the container declares it, which is written.
void find_uav_uses(const Code& code, const Referents& referents, const IndexTracer& indices,
                   ShaderInfo& info);

}  // namespace fp::dxil

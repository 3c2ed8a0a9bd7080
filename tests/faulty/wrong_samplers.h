// Faults of each sampler in a descriptor heap, as the variable FAULT says:
//   sampler:mip      it takes the next smaller mip
//   sampler:nearest  it blends nothing
//   sampler:compare  its comparison is the other way round
#pragma once

#include <string>

#include "d3d12/api/direct3d.h"

// False if `fault` is of another kind.
bool make_samplers_wrong(ID3D12Device* device, const std::string& fault);

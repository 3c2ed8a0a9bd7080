// Holds a shader or a resource to what a device says that it supports.
#pragma once

#include <string>
#include <vector>

#include "d3d12/interpret/objects.h"

namespace fp {

// Each names what is needed and not claimed, as "shader model 6.6".
std::vector<std::string> unclaimed_for_shader(ID3D12Device* device, ByteView bytecode,
                                              std::string_view stage);
std::vector<std::string> unclaimed_for_resource(ID3D12Device* device, const ResourceInfo& info);
std::vector<std::string> unclaimed_for_state_object(ID3D12Device* device,
                                                    const D3D12_STATE_OBJECT_DESC& desc);

bool claims_samples(ID3D12Device* device, DXGI_FORMAT format, uint32_t samples);

}  // namespace fp

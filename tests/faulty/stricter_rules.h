// Ways in which Microsoft's runtime, or a GPU, asks more than Wine's does. The fault is one of:
//   tier-1        a heap may hold only one sort of resource
//   experimental  no compute pipeline is made unless experimental shader models are on
//   positions     each barrier on depth prints the first sample position that its list has set
//   gpu-upload    GPU_UPLOAD heaps exist, and only the first mapping of one shows its bytes
#pragma once

#include <string>

#include "d3d12/api/com.h"

// False for any other fault.
bool make_rules_stricter(ID3D12Device* device, ID3D12GraphicsCommandList1* list,
                         const std::string& fault);

void allow_experimental_shaders();

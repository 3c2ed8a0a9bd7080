// What a capture and a replay say of the adapter that they ran on.
#pragma once

#include <cstdint>
#include <string>

#include "d3d12/api/direct3d.h"
#include "model/runtime.h"

struct IUnknown;

namespace fp {

constexpr IID kExperimentalShaderModels{
    0x76f5573e, 0xf13a, 0x40f5, {0xb2, 0x97, 0x81, 0xce, 0x9e, 0x18, 0x93, 0x3f}};

#ifdef _WIN32
// Empty for what is not one of DXGI's adapters.
Adapter describe_dxgi_adapter(IUnknown* adapter);

// For a runtime that translates to Vulkan, the device that really runs: Wine's DXGI makes a name up
// for one that it does not know. Else DXGI's `adapter`. `device` is the runtime's own.
Adapter describe_running_adapter(IUnknown* device, IUnknown* adapter);

// D3D12SDKVersion of the DLL that really implements the device, or empty.
std::string sdk_version(IUnknown* device);

bool is_under_wine();
// "system", or under Wine "system (Wine 10.0)".
std::string system_runtime_name();
#endif

}  // namespace fp

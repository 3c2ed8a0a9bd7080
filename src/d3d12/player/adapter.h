// What a capture and a replay say of the adapter that they ran on.
#pragma once

#include <cstdint>
#include <string>

#include "d3d12/api/direct3d.h"
#include "model/runtime.h"

struct IUnknown;

namespace fp {

#ifdef _WIN32
// Empty for what is not one of DXGI's adapters.
Adapter describe_dxgi_adapter(IUnknown* adapter);

// For a runtime that translates to Vulkan, the device that really runs: Wine's DXGI makes a name up
// for one that it does not know. Else DXGI's `adapter`. `device` is the runtime's own.
Adapter describe_running_adapter(IUnknown* device, IUnknown* adapter);

bool is_under_wine();
// "system", or under Wine "system (Wine 10.0)".
std::string system_runtime_name();
#endif

}  // namespace fp

// Asks a runtime why it removed a device, and what its Device Removed Extended Data (DRED) holds.
#pragma once

#include <chrono>
#include <string>

#include "base/hash.h"
#include "d3d12/api/direct3d.h"
#include "model/stall_report.h"

namespace fp {

// Before the device is made. A runtime without DRED is left as it is.
void switch_dred_on(PFN_D3D12_GET_DEBUG_INTERFACE get_debug_interface);

// For a device that is removed, or else has finished nothing for `waited`.
StallCause cause_of_stall(ID3D12Device* device, std::chrono::seconds waited);

}  // namespace fp

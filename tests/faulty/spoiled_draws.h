// Faults of the draws that have N instances, as the variable FAULT says:
//   drop:N      they draw nothing
//   flicker:N   the same, but only in every second process. The file FAULT_FILE keeps count.
//   crash:N     the process dies as one is recorded
// And `unclear` skips every clear of a render target.
#pragma once

#include <string>

#include "d3d12/api/com.h"

void spoil_draws(ID3D12GraphicsCommandList* list, const std::string& fault);

// The runtime and the drivers that the program runs on, for a capture's `meta` table.
#pragma once

#include <span>

#include "d3d12/plan/steps.h"
#include "model/runtime.h"

namespace fp::record {

// Whoever loaded the runtime tells this, for each adapter that gets a device.
void note_adapter(RanOn on);
// The runtime has switched these on, and all others off.
void note_experimental_features(std::span<const IID> features) noexcept;

RanOn noted_adapter(const std::string& adapter);
std::vector<steps::Meta> facts_of_adapter(const std::string& adapter);

}  // namespace fp::record

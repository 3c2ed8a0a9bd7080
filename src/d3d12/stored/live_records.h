// Reads a call's records as the live run had them.
#pragma once

#include "d3d12/stored/step_source.h"
#include "model/probing.h"

namespace fp {

// The action must have records. Those that hold no addresses are in no plan, and come from `live`.
std::expected<CallRecords, std::string> live_records(const Action& action, uint64_t event,
                                                     const Plan& plan, StepSource& source,
                                                     const LiveBytes& live);

}  // namespace fp

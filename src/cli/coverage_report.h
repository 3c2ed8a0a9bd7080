// Tells what a frame wrote that `verify` and `compare` could not hold a replay to.
#pragma once

#include "cli/output.h"
#include "d3d12/replay/uncompared.h"

namespace fp {

// Why a replay cannot pass. None if all that can be compared was.
std::vector<std::string> uncompared_lines(const Coverage& coverage);
// What limits the worth of a pass. So many checkpoints are `unchanged`.
std::vector<std::string> coverage_notes(const Coverage& coverage, uint64_t unchanged);

void add_coverage_json(const Coverage& coverage, Json& report);
Coverage coverage_from(const Json& report);

}  // namespace fp

// Tells what a frame wrote that `verify` and `compare` could not hold a replay to.
#pragma once

#include "inspect/json_rows.h"
#include "model/readings.h"

namespace fp {

// Why a replay cannot pass. None if all that can be compared was.
std::vector<std::string> uncompared_lines(const Coverage& coverage);
// What limits the worth of a pass. So many checkpoints are `unchanged`.
std::vector<std::string> coverage_notes(const Coverage& coverage, uint64_t unchanged);

// As "The capture has 2 gaps; ...". There is at least one.
std::string gaps_text(uint64_t gaps);

void add_coverage_json(const Coverage& coverage, Json& report);

}  // namespace fp

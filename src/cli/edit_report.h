// Prints what the rules changed, and what their shaders printed.
#pragma once

#include "cli/output.h"
#include "cli/rule_flags.h"

namespace fp {

void print_edits(const EditedFrame& frame);
// The keys "rules", "prints" and "prints_left_out".
void add_edits_json(const EditedFrame& frame, Json& report);

}  // namespace fp

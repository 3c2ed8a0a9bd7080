// Prints what the rules changed, and what their shaders printed.
#pragma once

#include "inspect/json_rows.h"
#include "model/rules.h"

namespace fp {

void print_edits(const EditResults& edits);
// The keys "rules", "prints" and "prints_left_out".
void add_edits_json(const EditResults& edits, Json& report);

}  // namespace fp

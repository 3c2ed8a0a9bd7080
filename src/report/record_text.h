// The text of a draw's counts, indirect commands, shader records and exports.
#pragma once

#include "inspect/json_rows.h"

namespace fp {

// For a draw, or one of its indirect commands.
std::string work_text(const Json& draw);

// Prints nothing for a draw that has none.
void print_records(const Json& draw);

}  // namespace fp

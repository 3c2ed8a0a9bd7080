// Prints the constants among a draw's bindings.
#pragma once

#include "inspect/json_rows.h"

namespace fp {

void print_constants(const Json& bindings);

}  // namespace fp

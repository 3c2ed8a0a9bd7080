// Prints the draws and the fragments over one texel.
#pragma once

#include "inspect/json_rows.h"

namespace fp {

// Takes what pixel_draws_json gives.
void print_pixel_draws(const Json& draws);

}  // namespace fp

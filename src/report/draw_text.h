// Prints one draw, as draw_json gives it.
#pragma once

#include "inspect/json_rows.h"

namespace fp {

void print_draw(const Json& draw);
// Its fixed state, input layout, samplers, views and root signature.
void print_draw_state(const Json& draw);

// Takes a result of heap_slots_json or array_slots_json.
void print_slots(const Json& page);

}  // namespace fp

// Reads the layout of a buffer's rows from HLSL that a user typed.
#pragma once

#include "inspect/typed_values.h"

namespace fp {

// Members, as "float3 position; half2 uv[2]", or structs, of which the last is the row. They are
// packed as in a structured buffer. Throws an Error that names the cause and the place.
ValueLayout parse_layout(std::string_view source);

uint64_t scalars_in(const ValueLayout& layout);

}  // namespace fp

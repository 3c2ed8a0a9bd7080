// The product's version, as 0.1.0.
#pragma once

#include "base/hash.h"

namespace fp {

std::string_view tool_version();

}  // namespace fp

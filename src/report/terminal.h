// What is known of the terminal that standard output goes to.
#pragma once

#include <cstddef>
#include <optional>

#include "base/hash.h"

namespace fp {

// In columns. Empty if the output goes to a file or a pipe.
std::optional<size_t> terminal_width();

}  // namespace fp

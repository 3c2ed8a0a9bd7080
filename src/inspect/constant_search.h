// Finds a value among the constants that the draws and dispatches of a capture were given.
#pragma once

#include <functional>

#include "inspect/wanted_numbers.h"

namespace fp {

// The rows of the kinds "value" and "unsearched" that docs/draws.md describes under `find`.
// `meanwhile` may be empty.
Json search_constants(const FrameFile& file, std::span<const WantedNumber> wanted,
                      const std::function<void()>& meanwhile);

}  // namespace fp

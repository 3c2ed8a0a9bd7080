// The ids of the objects and copies that an edit adds to a capture.
#pragma once

#include <cstdint>

namespace fp {

// They start at a multiple of this, so that an edited capture can be edited again.
constexpr uint64_t kAddedIdBlock = 1'000'000'000;

}  // namespace fp

#pragma once

#include <cstdint>

namespace fp {

// The space in which Vulkan's push constants are listed, with the slot 0.
constexpr uint32_t kPushSpace = 0xffff;

}  // namespace fp

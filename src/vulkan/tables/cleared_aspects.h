#pragma once

#include "vulkan/interpret/action.h"

namespace fp::vk {

// For each VkClearValue among the call's arguments, in order, the aspects that it is used for.
std::vector<VkImageAspectFlags> cleared_aspects(const Action& action);

}  // namespace fp::vk

// Hands each of Vulkan's steps to the tables that it fills.
#pragma once

#include "seal/sealer.h"

namespace fp::vk {

extern const ApiTables kVulkanTables;

}  // namespace fp::vk

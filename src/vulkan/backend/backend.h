// The back end for Vulkan.
#pragma once

#include "model/backend.h"

namespace fp::vk {

const Backend& vulkan_backend();

}  // namespace fp::vk

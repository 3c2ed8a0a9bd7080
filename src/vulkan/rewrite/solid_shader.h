// Writes a fragment shader in SPIR-V that gives every output one colour.
#pragma once

#include "rules/rule.h"
#include "vulkan/api/vulkan.h"

namespace fp::vk::editing {

bool holds_integers(VkFormat format);

// `targets` are by location. Its entry point is called main.
Bytes solid_shader(const edit::Colour& colour, const std::map<uint32_t, VkFormat>& targets);

}  // namespace fp::vk::editing

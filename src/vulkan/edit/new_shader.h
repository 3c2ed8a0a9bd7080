// A shader that takes the place of one of the program's.
#pragma once

#include "rules/rule.h"
#include "vulkan/interpret/action.h"

namespace fp::vk::editing {

struct NewShader {
  Stage stage{};
  std::string entry;
  CodePtr code;
};

// That of a `replace` rule. Throws an Error for bad input.
NewShader load_shader(const edit::Rule& rule);

// A capture has only the descriptors and contents that the program's own shaders could reach.
// Throws an Error for bad input if the shader reaches more at that call, or does not suit its
// layout.
void require_captured(const Shader& shader, const Action& action);

VkShaderStageFlagBits bit_of_stage(Stage stage);

// Those of a pipeline's layout.
std::span<const VkPushConstantRange> push_ranges(const Pipeline& pipeline);

}  // namespace fp::vk::editing

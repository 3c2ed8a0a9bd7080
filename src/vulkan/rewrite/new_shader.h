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

// That of a `replace` rule, from the bytes of its file. Throws an Error for bad input.
NewShader load_shader(const edit::Rule& rule, const std::string& bytes);

// Only the descriptors and contents that the program's own shaders could reach are sure to be
// there. Throws an Error for bad input if the shader reaches more at that call, or does not suit
// its layout. `unreached` follows "which" or "whose buffers" in that, to say why.
void require_reached(const Shader& shader, const Action& action, std::string_view unreached);

VkShaderStageFlagBits bit_of_stage(Stage stage);

// Those of a pipeline's layout.
std::span<const VkPushConstantRange> push_ranges(const Pipeline& pipeline);

}  // namespace fp::vk::editing

// A pipeline's shaders and state, gathered from its libraries too.
#pragma once

#include <algorithm>

#include "vulkan/interpret/draw_state.h"
#include "vulkan/interpret/object.h"
#include "vulkan/shader/entry.h"

namespace fp::vk {

struct Shader {
  Stage stage{};
  CodePtr code;  // With this entry point alone.
  Specialisation specialisation;
  EntryInfo info;
  std::string problem;  // Why it could not be read.
  const VkPipelineShaderStageCreateInfo* given = nullptr;
};

// The facts of a pipeline.
struct Pipeline {
  explicit Pipeline(const Object& pipeline);

  bool is_dynamic(VkDynamicState part) const { return std::ranges::contains(dynamic, part); }
  // Null if it has none.
  const Shader* shader(Stage stage) const;

  std::vector<std::shared_ptr<const Shader>> shaders;
  std::vector<const Object*> parts;  // Its libraries, however deep, and then itself.
  // Its descriptions of state, each from the part that has it. The chains are only here.
  VkGraphicsPipelineCreateInfo given{};
  std::vector<VkDynamicState> dynamic;
  DrawState fixed;
};

}  // namespace fp::vk

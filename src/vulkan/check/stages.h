// The stages of the pipelines, as barriers order them.
#pragma once

#include "ir/stage.h"
#include "vulkan/api/vulkan.h"

namespace fp::vk::checking {

// All copies, clears and resolves count as one stage, and so do indices and vertices.
using Stages = VkPipelineStageFlags2;

// What a barrier with that mask waits for, and what it holds up.
Stages with_earlier(VkPipelineStageFlags2 mask);
Stages with_later(VkPipelineStageFlags2 mask);

Stages stage_of_shader(Stage stage);

}  // namespace fp::vk::checking

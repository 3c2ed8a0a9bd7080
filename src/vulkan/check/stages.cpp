#include "vulkan/check/stages.h"

#include <algorithm>
#include <bit>
#include <ranges>

namespace fp::vk::checking {
namespace {

#define FP_BIT(name) VK_PIPELINE_STAGE_2_##name
const Stages kTop = FP_BIT(TOP_OF_PIPE_BIT), kBottom = FP_BIT(BOTTOM_OF_PIPE_BIT);

// Each in its logical order.
const std::array kGraphicsOrder{FP_BIT(DRAW_INDIRECT_BIT),
                                FP_BIT(VERTEX_INPUT_BIT),
                                FP_BIT(VERTEX_SHADER_BIT),
                                FP_BIT(TESSELLATION_CONTROL_SHADER_BIT),
                                FP_BIT(TESSELLATION_EVALUATION_SHADER_BIT),
                                FP_BIT(GEOMETRY_SHADER_BIT),
                                FP_BIT(TRANSFORM_FEEDBACK_BIT_EXT),
                                FP_BIT(TASK_SHADER_BIT_EXT),
                                FP_BIT(MESH_SHADER_BIT_EXT),
                                FP_BIT(FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR),
                                FP_BIT(EARLY_FRAGMENT_TESTS_BIT),
                                FP_BIT(FRAGMENT_SHADER_BIT),
                                FP_BIT(LATE_FRAGMENT_TESTS_BIT),
                                FP_BIT(COLOR_ATTACHMENT_OUTPUT_BIT)};
const std::array kComputeOrder{FP_BIT(DRAW_INDIRECT_BIT), FP_BIT(COMPUTE_SHADER_BIT)};

// In the order of Stage.
const std::array kShaderStages{FP_BIT(VERTEX_SHADER_BIT),
                               FP_BIT(TESSELLATION_CONTROL_SHADER_BIT),
                               FP_BIT(TESSELLATION_EVALUATION_SHADER_BIT),
                               FP_BIT(GEOMETRY_SHADER_BIT),
                               FP_BIT(FRAGMENT_SHADER_BIT),
                               FP_BIT(COMPUTE_SHADER_BIT),
                               FP_BIT(TASK_SHADER_BIT_EXT),
                               FP_BIT(MESH_SHADER_BIT_EXT),
                               FP_BIT(RAY_TRACING_SHADER_BIT_KHR)};

Stages single_stages(VkPipelineStageFlags2 mask) {
  if (mask & FP_BIT(ALL_COMMANDS_BIT)) return ~Stages{0};
  if (mask & FP_BIT(ALL_GRAPHICS_BIT))
    mask |= std::ranges::fold_left(kGraphicsOrder, FP_BIT(CONDITIONAL_RENDERING_BIT_EXT),
                                   std::bit_or());
  if (mask & FP_BIT(PRE_RASTERIZATION_SHADERS_BIT)) {
    for (const Stage each : {Stage::Vertex, Stage::Hull, Stage::Domain, Stage::Geometry,
                             Stage::Amplification, Stage::Mesh})
      mask |= stage_of_shader(each);
  }
  if (mask & (FP_BIT(INDEX_INPUT_BIT) | FP_BIT(VERTEX_ATTRIBUTE_INPUT_BIT)))
    mask |= FP_BIT(VERTEX_INPUT_BIT);
  if (mask & (FP_BIT(COPY_BIT) | FP_BIT(BLIT_BIT) | FP_BIT(RESOLVE_BIT) | FP_BIT(CLEAR_BIT)))
    mask |= FP_BIT(TRANSFER_BIT);
  return mask;
}
#undef FP_BIT

// Those of the order from the first that `stages` has.
Stages from_first_of(Stages stages, const auto& order) {
  Stages all = 0;
  for (const Stages each : order) all |= all != 0 || (stages & each) != 0 ? each : 0;
  return all;
}

}  // namespace

Stages with_earlier(VkPipelineStageFlags2 mask) {
  const Stages own = single_stages(mask);
  if (own & kBottom) return ~Stages{0};
  return own | kTop | from_first_of(own, std::views::reverse(kGraphicsOrder)) |
         from_first_of(own, std::views::reverse(kComputeOrder));
}

Stages with_later(VkPipelineStageFlags2 mask) {
  const Stages own = single_stages(mask);
  if (own & kTop) return ~Stages{0};
  return own | kBottom | from_first_of(own, kGraphicsOrder) | from_first_of(own, kComputeOrder);
}

Stages stage_of_shader(Stage stage) { return kShaderStages.at(std::to_underlying(stage)); }

}  // namespace fp::vk::checking

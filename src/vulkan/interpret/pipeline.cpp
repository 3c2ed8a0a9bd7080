#include "vulkan/interpret/pipeline.h"

#include "base/error.h"

namespace fp::vk {
namespace {

Stage stage_with_bit(VkShaderStageFlagBits bit) {
  switch (bit) {
    case VK_SHADER_STAGE_VERTEX_BIT: return Stage::Vertex;
    case VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT: return Stage::Hull;
    case VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT: return Stage::Domain;
    case VK_SHADER_STAGE_GEOMETRY_BIT: return Stage::Geometry;
    case VK_SHADER_STAGE_FRAGMENT_BIT: return Stage::Pixel;
    case VK_SHADER_STAGE_COMPUTE_BIT: return Stage::Compute;
    case VK_SHADER_STAGE_TASK_BIT_EXT: return Stage::Amplification;
    case VK_SHADER_STAGE_MESH_BIT_EXT: return Stage::Mesh;
    default: return Stage::Library;
  }
}

CodePtr module_of(const Object& pipeline, const VkPipelineShaderStageCreateInfo& stage) {
  const Object* const module = object_of(stage.module);
  const auto* const info = module ? module->as<VkShaderModuleCreateInfo>()
                                  : find_in<VkShaderModuleCreateInfo>(stage.pNext);
  for (const CodePtr& code : (module ? *module : pipeline).codes) {
    if (info && code->bytes.data() == reinterpret_cast<const uint8_t*>(info->pCode)) return code;
  }
  return std::make_shared<Code>();
}

Specialisation specialisation_of(const VkSpecializationInfo* info) {
  Specialisation all;
  if (!info) return all;
  const ByteView data = items(static_cast<const uint8_t*>(info->pData), info->dataSize);
  for (const VkSpecializationMapEntry& each : items(info->pMapEntries, info->mapEntryCount)) {
    if (each.offset > data.size() || each.size > data.size() - each.offset) continue;
    const ByteView value = data.subspan(each.offset, each.size);
    all[each.constantID].assign(value.begin(), value.end());
  }
  return all;
}

std::shared_ptr<const Shader> read_stage(const Object& pipeline,
                                         const VkPipelineShaderStageCreateInfo& stage) {
  auto shader = std::make_shared<Shader>(
      Shader{.stage = stage_with_bit(stage.stage),
             .code = module_of(pipeline, stage),
             .specialisation = specialisation_of(stage.pSpecializationInfo),
             .given = &stage});
  try {
    Bytes alone = single_entry(shader->code->bytes, stage.pName ? stage.pName : "", shader->stage);
    if (alone != shader->code->bytes) {
      const Hash hash = hash_bytes(alone);
      shader->code = std::make_shared<Code>(hash, std::move(alone));
    }
    shader->info = read_entry(shader->code->bytes, shader->specialisation);
  } catch (const Error& error) {
    shader->problem = error.what();
  }
  return shader;
}

void take_states(const VkGraphicsPipelineCreateInfo& from, VkGraphicsPipelineCreateInfo& to) {
  using Info = VkGraphicsPipelineCreateInfo;
  [&](auto... members) { ((to.*members = from.*members ? from.*members : to.*members), ...); }(
      &Info::pVertexInputState, &Info::pInputAssemblyState, &Info::pTessellationState,
      &Info::pViewportState, &Info::pRasterizationState, &Info::pMultisampleState,
      &Info::pDepthStencilState, &Info::pColorBlendState, &Info::layout);
}

VertexInput input_of(const VkPipelineVertexInputStateCreateInfo& info) {
  const auto attributes =
      items(info.pVertexAttributeDescriptions, info.vertexAttributeDescriptionCount);
  VertexInput input{.attributes = {attributes.begin(), attributes.end()}};
  const auto* const divided = find_in<VkPipelineVertexInputDivisorStateCreateInfo>(info.pNext);
  for (const auto& each :
       items(info.pVertexBindingDescriptions, info.vertexBindingDescriptionCount)) {
    VertexBinding& binding = input.bindings.emplace_back(
        each.binding, each.stride, each.inputRate == VK_VERTEX_INPUT_RATE_INSTANCE);
    if (!divided) continue;
    for (const auto& [number, divisor] :
         items(divided->pVertexBindingDivisors, divided->vertexBindingDivisorCount)) {
      if (number == each.binding) binding.divisor = divisor;
    }
  }
  return input;
}

void take_blending(const VkPipelineColorBlendStateCreateInfo& info, DrawState& state) {
  state.has_logic = info.logicOpEnable;
  state.logic = info.logicOp;
  std::ranges::copy(items(info.pAttachments, std::min<size_t>(info.attachmentCount, kMostColours)),
                    state.blends.begin());
  std::ranges::copy(info.blendConstants, state.blend_constants.begin());
  if (const auto* writes = find_in<VkPipelineColorWriteCreateInfoEXT>(info.pNext)) {
    const auto all =
        items(writes->pColorWriteEnables, std::min<size_t>(writes->attachmentCount, kMostColours));
    for (size_t i = 0; i < all.size(); ++i) state.masked_colours |= (all[i] ? 0 : 1U) << i;
  }
}

DrawState fixed_state_of(const VkGraphicsPipelineCreateInfo& info) {
  constexpr uint32_t kMostViewports = 64;
  DrawState state;
  if (info.pVertexInputState) state.input = input_of(*info.pVertexInputState);
  if (info.pInputAssemblyState) state.assembly = *info.pInputAssemblyState;
  if (info.pTessellationState) state.control_points = info.pTessellationState->patchControlPoints;
  if (const auto* ports = info.pViewportState) {
    state.viewports.resize(std::min(ports->viewportCount, kMostViewports));
    state.scissors.resize(std::min(ports->scissorCount, kMostViewports));
    std::ranges::copy(items(ports->pViewports, state.viewports.size()), state.viewports.begin());
    std::ranges::copy(items(ports->pScissors, state.scissors.size()), state.scissors.begin());
  }
  if (info.pRasterizationState) state.raster = *info.pRasterizationState;
  if (const auto* samples = info.pMultisampleState) {
    state.samples = samples->rasterizationSamples;
    state.alpha_to_coverage = samples->alphaToCoverageEnable;
    if (samples->pSampleMask) state.sample_mask = samples->pSampleMask[0];
  }
  if (info.pDepthStencilState) state.tests = *info.pDepthStencilState;
  if (info.pColorBlendState) take_blending(*info.pColorBlendState, state);
  state.assembly.pNext = state.raster.pNext = state.tests.pNext = nullptr;
  return state;
}

}  // namespace

Pipeline::Pipeline(const Object& pipeline) {
  if (const auto* compute = pipeline.as<VkComputePipelineCreateInfo>()) {
    shaders.push_back(read_stage(pipeline, compute->stage));
    parts.push_back(&pipeline);
    given.layout = compute->layout;
    return;
  }
  constexpr size_t kMostParts = 64;
  const auto& info = *pipeline.as<VkGraphicsPipelineCreateInfo>();
  if (const auto* linked = find_in<VkPipelineLibraryCreateInfoKHR>(info.pNext)) {
    for (const VkPipeline handle : items(linked->pLibraries, linked->libraryCount)) {
      if (!handle) continue;
      const Pipeline& library = object_of(handle)->facts<Pipeline>();
      std::ranges::copy(library.shaders, std::back_inserter(shaders));
      std::ranges::copy(library.parts, std::back_inserter(parts));
      std::ranges::copy(library.dynamic, std::back_inserter(dynamic));
      take_states(library.given, given);
      if (parts.size() > kMostParts)
        bad_input("pipeline {} has more than {} libraries", pipeline.id, kMostParts);
    }
  }
  parts.push_back(&pipeline);
  for (const VkPipelineShaderStageCreateInfo& stage : items(info.pStages, info.stageCount))
    shaders.push_back(read_stage(pipeline, stage));
  if (const auto* states = info.pDynamicState)
    std::ranges::copy(items(states->pDynamicStates, states->dynamicStateCount),
                      std::back_inserter(dynamic));
  take_states(info, given);
  std::ranges::stable_sort(shaders, {}, &Shader::stage);
  fixed = fixed_state_of(given);
}

const Shader* Pipeline::shader(Stage stage) const {
  const auto found = std::ranges::find(shaders, stage, &Shader::stage);
  return found == shaders.end() ? nullptr : found->get();
}

}  // namespace fp::vk

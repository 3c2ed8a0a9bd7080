#include "vulkan_game/pipelines.h"

#include <cstddef>

#include "spirv/bindless.frag.h"
#include "spirv/lights.comp.h"
#include "spirv/mesh.vert.h"
#include "spirv/tables.frag.h"

namespace fp::bench {
namespace {

Owned<VkShaderModule> make_module(const Gpu& gpu, std::span<const uint32_t> words) {
  return gpu.make(vkCreateShaderModule, vkDestroyShaderModule,
                  {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                   .codeSize = words.size_bytes(),
                   .pCode = words.data()},
                  "making a shader module");
}

VkPipelineShaderStageCreateInfo stage_of(VkShaderStageFlagBits stage,
                                         const Owned<VkShaderModule>& module) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = stage,
          .module = module.get(),
          .pName = "main"};
}

// Only a set that may be updated after it is bound is sure to hold a large array.
Owned<VkDescriptorSetLayout> make_set_layout(
    const Gpu& gpu, const std::vector<VkDescriptorSetLayoutBinding>& bindings, bool large = false) {
  const VkDescriptorBindingFlags flags = VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT;
  const VkDescriptorSetLayoutBindingFlagsCreateInfo flagged{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO,
      .bindingCount = 1,
      .pBindingFlags = &flags};
  VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                       .bindingCount = static_cast<uint32_t>(bindings.size()),
                                       .pBindings = bindings.data()};
  if (large) {
    info.pNext = &flagged;
    info.flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT;
  }
  return gpu.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout, info,
                  "making a set's layout");
}

Owned<VkPipeline> make_pipeline(const Gpu& gpu, VkPipelineLayout layout,
                                const VkPipelineShaderStageCreateInfo (&stages)[2], VkFormat format,
                                uint32_t material) {
  const bool blends = material == kMaterials - 1;
  const VkVertexInputBindingDescription buffer{.stride = sizeof(Vertex)};
  const VkVertexInputAttributeDescription inputs[] = {
      {.location = 0, .format = VK_FORMAT_R32G32B32_SFLOAT, .offset = offsetof(Vertex, position)},
      {.location = 1, .format = VK_FORMAT_R8G8B8A8_SNORM, .offset = offsetof(Vertex, normal)},
      {.location = 2, .format = VK_FORMAT_R16G16_UNORM, .offset = offsetof(Vertex, uv)}};
  const VkPipelineVertexInputStateCreateInfo vertices{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = 1,
      .pVertexBindingDescriptions = &buffer,
      .vertexAttributeDescriptionCount = std::size(inputs),
      .pVertexAttributeDescriptions = inputs};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineViewportStateCreateInfo viewports{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      .viewportCount = 1,
      .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
      .depthBiasEnable = material != 0,
      .depthBiasConstantFactor = static_cast<float>(material),
      .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineDepthStencilStateCreateInfo depth{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
      .depthTestEnable = VK_TRUE,
      .depthWriteEnable = !blends,
      .depthCompareOp = VK_COMPARE_OP_LESS};
  const VkPipelineColorBlendAttachmentState over{
      .blendEnable = blends,
      .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
      .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
      .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
      .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                        VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = 1,
      .pAttachments = &over};
  const VkDynamicState states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  const VkPipelineDynamicStateCreateInfo dynamic{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
      .dynamicStateCount = std::size(states),
      .pDynamicStates = states};
  const VkPipelineRenderingCreateInfo targets{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
      .colorAttachmentCount = 1,
      .pColorAttachmentFormats = &format,
      .depthAttachmentFormat = kDepthFormat};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .pNext = &targets,
                                          .stageCount = 2,
                                          .pStages = stages,
                                          .pVertexInputState = &vertices,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &viewports,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &samples,
                                          .pDepthStencilState = &depth,
                                          .pColorBlendState = &blend,
                                          .pDynamicState = &dynamic,
                                          .layout = layout};
  VkPipeline made;
  check(vkCreateGraphicsPipelines(gpu.device(), VK_NULL_HANDLE, 1, &info, nullptr, &made),
        "making a pipeline");
  return gpu.own(made, vkDestroyPipeline);
}

Owned<VkPipeline> make_lights(const Gpu& gpu, VkPipelineLayout layout) {
  const Owned<VkShaderModule> module = make_module(gpu, lights_comp);
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .stage = stage_of(VK_SHADER_STAGE_COMPUTE_BIT, module),
                                         .layout = layout};
  VkPipeline made;
  check(vkCreateComputePipelines(gpu.device(), VK_NULL_HANDLE, 1, &info, nullptr, &made),
        "making a pipeline");
  return gpu.own(made, vkDestroyPipeline);
}

}  // namespace

Pipelines::Pipelines(const Gpu& gpu, const Options& options)
    : layers_of_set(options.bindless ? table_slots(options.copies) : kLayerCount),
      sampler(gpu.make(vkCreateSampler, vkDestroySampler,
                       {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                        .magFilter = VK_FILTER_LINEAR,
                        .minFilter = VK_FILTER_LINEAR,
                        .maxLod = VK_LOD_CLAMP_NONE},
                       "making a sampler")) {
  constexpr VkShaderStageFlags kFragment = VK_SHADER_STAGE_FRAGMENT_BIT;
  const VkSampler linear = sampler.get();
  sets[kObjectSet] =
      make_set_layout(gpu, {{.descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC,
                             .descriptorCount = 1,
                             .stageFlags = VK_SHADER_STAGE_VERTEX_BIT}});
  sets[kLayerSet] = make_set_layout(gpu,
                                    {{.descriptorType = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
                                      .descriptorCount = layers_of_set,
                                      .stageFlags = kFragment}},
                                    options.bindless != 0);
  sets[kPassSet] = make_set_layout(gpu, {{.binding = kEarlierTarget,
                                          .descriptorType = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
                                          .descriptorCount = 1,
                                          .stageFlags = kFragment},
                                         {.binding = kSampler,
                                          .descriptorType = VK_DESCRIPTOR_TYPE_SAMPLER,
                                          .descriptorCount = 1,
                                          .stageFlags = kFragment,
                                          .pImmutableSamplers = &linear},
                                         {.binding = kLights,
                                          .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                          .descriptorCount = 1,
                                          .stageFlags = kPushedTo}});
  const VkDescriptorSetLayout all[] = {sets[0].get(), sets[1].get(), sets[2].get()};
  const VkPushConstantRange constants{.stageFlags = kPushedTo, .size = sizeof(Instance)};
  layout = gpu.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                    {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                     .setLayoutCount = std::size(all),
                     .pSetLayouts = all,
                     .pushConstantRangeCount = 1,
                     .pPushConstantRanges = &constants},
                    "making the pipelines' layout");

  if (options.bindless) lights = make_lights(gpu, layout.get());
  const Owned<VkShaderModule> vertex = make_module(gpu, mesh_vert);
  const Owned<VkShaderModule> fragment =
      options.bindless ? make_module(gpu, bindless_frag) : make_module(gpu, tables_frag);
  const VkPipelineShaderStageCreateInfo stages[] = {
      stage_of(VK_SHADER_STAGE_VERTEX_BIT, vertex),
      stage_of(VK_SHADER_STAGE_FRAGMENT_BIT, fragment)};
  for (size_t format = 0; format < kTargetFormats.size(); ++format) {
    for (uint32_t material = 0; material < kMaterials; ++material)
      states[format][material] =
          make_pipeline(gpu, layout.get(), stages, kTargetFormats[format], material);
  }
}

}  // namespace fp::bench

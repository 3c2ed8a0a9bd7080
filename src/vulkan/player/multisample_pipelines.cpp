// The pipelines that read and draw the twins of multisampled images.
#include "spirv/cover.vert.h"
#include "spirv/read_floats.comp.h"
#include "spirv/read_words.comp.h"
#include "spirv/write_colour.frag.h"
#include "spirv/write_depth.frag.h"
#include "spirv/write_stencil.frag.h"
#include "vulkan/player/multisample.h"

namespace fp::vk {
namespace {

VkPipelineShaderStageCreateInfo stage_info(VkShaderStageFlagBits stage,
                                           const Owned<VkShaderModule>& module) {
  return {.sType = kTagOf<VkPipelineShaderStageCreateInfo>,
          .stage = stage,
          .module = module.get(),
          .pName = "main"};
}

Owned<VkRenderPass> pass_for(const Gpu& gpu, const Twin& twin) {
  const bool is_colour = twin.aspect == VK_IMAGE_ASPECT_COLOR_BIT;
  const VkAttachmentDescription attachment{.format = twin.format,
                                           .samples = VkSampleCountFlagBits(twin.shape.samples),
                                           .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                           .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                           .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                           .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
  const VkAttachmentReference only{0, VK_IMAGE_LAYOUT_GENERAL};
  const VkSubpassDescription subpass{.colorAttachmentCount = is_colour,
                                     .pColorAttachments = &only,
                                     .pDepthStencilAttachment = is_colour ? nullptr : &only};
  const VkRenderPassCreateInfo info{.sType = kTagOf<VkRenderPassCreateInfo>,
                                    .attachmentCount = 1,
                                    .pAttachments = &attachment,
                                    .subpassCount = 1,
                                    .pSubpasses = &subpass};
  return FP_MAKE(gpu, RenderPass, info, "make a render pass");
}

}  // namespace

Owned<VkShaderModule> MultisampleCopies::module_of(std::span<const uint32_t> code) {
  const VkShaderModuleCreateInfo info{.sType = kTagOf<VkShaderModuleCreateInfo>,
                                      .codeSize = code.size_bytes(),
                                      .pCode = code.data()};
  return FP_MAKE(gpu_, ShaderModule, info, "make a shader");
}

VkPipeline MultisampleCopies::reader(bool of_floats) {
  if (readers_[of_floats]) return readers_[of_floats].get();
  const auto module = of_floats ? module_of(read_floats_comp) : module_of(read_words_comp);
  const VkComputePipelineCreateInfo info{.sType = kTagOf<VkComputePipelineCreateInfo>,
                                         .stage = stage_info(VK_SHADER_STAGE_COMPUTE_BIT, module),
                                         .layout = layout()};
  VkPipeline made = nullptr;
  api::check(gpu_.functions.CreateComputePipelines(gpu_.device, nullptr, 1, &info, nullptr, &made),
             "make a pipeline that reads samples");
  readers_[of_floats] = gpu_.own(made, gpu_.functions.DestroyPipeline);
  return made;
}

const MultisampleCopies::Drawing& MultisampleCopies::drawing(const Twin& twin) {
  Drawing& found = drawings_[{twin.format, twin.aspect, twin.shape.samples}];
  if (found.pipeline) return found;
  found.pass = pass_for(gpu_, twin);
  const bool is_depth = twin.aspect == VK_IMAGE_ASPECT_DEPTH_BIT;
  const bool is_stencil = twin.aspect == VK_IMAGE_ASPECT_STENCIL_BIT;
  const auto vertex = module_of(cover_vert);
  const auto fragment = is_depth     ? module_of(write_depth_frag)
                        : is_stencil ? module_of(write_stencil_frag)
                                     : module_of(write_colour_frag);
  const std::array stages{stage_info(VK_SHADER_STAGE_VERTEX_BIT, vertex),
                          stage_info(VK_SHADER_STAGE_FRAGMENT_BIT, fragment)};
  const VkPipelineVertexInputStateCreateInfo input{kTagOf<decltype(input)>};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = kTagOf<decltype(assembly)>, .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineViewportStateCreateInfo ports{
      .sType = kTagOf<decltype(ports)>, .viewportCount = 1, .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo raster{.sType = kTagOf<decltype(raster)>,
                                                      .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{
      .sType = kTagOf<decltype(samples)>,
      .rasterizationSamples = VkSampleCountFlagBits(twin.shape.samples)};
  const VkStencilOpState sets_bit{
      .passOp = VK_STENCIL_OP_REPLACE, .compareOp = VK_COMPARE_OP_ALWAYS, .reference = UINT8_MAX};
  const VkPipelineDepthStencilStateCreateInfo tests{.sType = kTagOf<decltype(tests)>,
                                                    .depthTestEnable = is_depth,
                                                    .depthWriteEnable = is_depth,
                                                    .depthCompareOp = VK_COMPARE_OP_ALWAYS,
                                                    .stencilTestEnable = is_stencil,
                                                    .front = sets_bit,
                                                    .back = sets_bit};
  const VkPipelineColorBlendAttachmentState writes_all{
      .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                        VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
  const VkPipelineColorBlendStateCreateInfo blend{.sType = kTagOf<decltype(blend)>,
                                                  .attachmentCount = !is_depth && !is_stencil,
                                                  .pAttachments = &writes_all};
  constexpr std::array kDynamic{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                                VK_DYNAMIC_STATE_STENCIL_WRITE_MASK};
  const VkPipelineDynamicStateCreateInfo dynamic{.sType = kTagOf<decltype(dynamic)>,
                                                 .dynamicStateCount = kDynamic.size(),
                                                 .pDynamicStates = kDynamic.data()};
  const VkGraphicsPipelineCreateInfo info{.sType = kTagOf<decltype(info)>,
                                          .stageCount = stages.size(),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &ports,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &samples,
                                          .pDepthStencilState = &tests,
                                          .pColorBlendState = &blend,
                                          .pDynamicState = &dynamic,
                                          .layout = layout(),
                                          .renderPass = found.pass.get()};
  VkPipeline made = nullptr;
  api::check(gpu_.functions.CreateGraphicsPipelines(gpu_.device, nullptr, 1, &info, nullptr, &made),
             "make a pipeline that writes samples");
  found.pipeline = gpu_.own(made, gpu_.functions.DestroyPipeline);
  return found;
}

}  // namespace fp::vk

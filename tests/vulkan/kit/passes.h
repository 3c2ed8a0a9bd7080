// Render passes of Vulkan 1.0 with their framebuffers, and the state of a pipeline that draws in
// one.
#pragma once

#include <span>

#include "kit/resources.h"

namespace scenes {

class Kit;
using Shader = std::span<const uint32_t>;

constexpr VkAttachmentLoadOp kClear = VK_ATTACHMENT_LOAD_OP_CLEAR;
constexpr VkAttachmentLoadOp kNotLoaded = VK_ATTACHMENT_LOAD_OP_DONT_CARE;
constexpr VkAttachmentStoreOp kNotStored = VK_ATTACHMENT_STORE_OP_DONT_CARE;

inline VkClearValue colour_of(uint32_t value) { return {.color = {.uint32 = {value}}}; }
inline VkClearValue depth_of(float depth, uint32_t stencil = 0) {
  return {.depthStencil = {.depth = depth, .stencil = stencil}};
}

struct Attachment {
  Image* image;
  VkAttachmentLoadOp load = VK_ATTACHMENT_LOAD_OP_LOAD;
  VkAttachmentStoreOp store = VK_ATTACHMENT_STORE_OP_STORE;
  VkClearValue clear{};
  VkImageView view = VK_NULL_HANDLE;  // If not the image's own.
  // If not that of a target.
  VkImageLayout final_layout = VK_IMAGE_LAYOUT_UNDEFINED;
};

// Numbers of attachments. A depth image among `targets` is the depth attachment.
struct Subpass {
  Words targets, inputs, resolves, preserved;
};

struct Pass {
  VkRenderPass handle;
  VkFramebuffer framebuffer;
  std::vector<Attachment> attachments;
};

// With no subpasses given, there is one that draws to all attachments.
Pass make_pass(Kit& kit, std::vector<Attachment> attachments, std::vector<Subpass> subpasses = {});

// To be changed before Kit::pipeline(). At first it draws cover.vert's triangle to one target,
// replaces depth, leaves stencil alone, and has a dynamic viewport and scissor.
struct DrawState {
  DrawState(Kit& kit, Shader fragment, VkRenderPass pass = VK_NULL_HANDLE);
  DrawState(const DrawState&) = delete;

  // With corners.vert: corners in binding 0, and each instance's value in binding 1.
  void use_vertex_buffers(Kit& kit);
  void add_dynamic(std::initializer_list<VkDynamicState> states);

  VkPipelineShaderStageCreateInfo stages[2];
  VkPipelineVertexInputStateCreateInfo vertices{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
  VkPipelineViewportStateCreateInfo viewports{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      .viewportCount = 1,
      .scissorCount = 1};
  VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  VkPipelineMultisampleStateCreateInfo samples{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  VkPipelineDepthStencilStateCreateInfo depth{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
      .depthTestEnable = VK_TRUE,
      .depthWriteEnable = VK_TRUE,
      .depthCompareOp = VK_COMPARE_OP_ALWAYS};
  VkPipelineColorBlendAttachmentState blends[2]{{.colorWriteMask = 0xf}, {.colorWriteMask = 0xf}};
  VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = 1,
      .pAttachments = blends};
  std::vector<VkDynamicState> dynamic_states;
  VkPipelineDynamicStateCreateInfo dynamic{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO};
  VkFormat format = VK_FORMAT_R32_UINT;
  // Used where there is no render pass.
  VkPipelineRenderingCreateInfo rendering{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                          .colorAttachmentCount = 1,
                                          .pColorAttachmentFormats = &format};
  VkGraphicsPipelineCreateInfo info;
};

// For corners.vert, as a strip.
Words corners_of(VkRect2D rect);

}  // namespace scenes

// What a pipeline is made from, and what it leaves to the command buffer.
#include <bit>

#include "kit/kit.h"
#include "spirv/constants.comp.h"
#include "spirv/cover.vert.h"
#include "spirv/paint.frag.h"
#include "spirv/passed.frag.h"

namespace scenes {
namespace {

// What was pushed outlasts a change of pipeline, and whatever the tool puts in between.
SCENE(push_and_specialisation_constants) {
  Kit kit;
  Buffer& words = kit.buffer("words");
  const VkPipeline plain = kit.compute(constants_comp, kit.usual, {0, 16});
  const VkPipeline counting = kit.compute(constants_comp, kit.usual, {7, VK_TRUE, 1, 50, 0, 4});
  Kit::begin();
  Commands& list = kit.commands();
  list.bind(kCompute, kit.set({whole(kWords, words)}), kit.usual);
  vkCmdBindPipeline(list, kCompute, plain);
  list.dispatch({.value = 3, .index = 4});
  words.model(Words(16, 3 + 4));
  words.expect("output");
  const uint32_t index = 9;
  vkCmdBindPipeline(list, kCompute, counting);
  vkCmdPushConstants(list, kit.usual.pipeline, kUsedStages, offsetof(Arguments, index),
                     sizeof index, &index);
  vkCmdDispatch(list, 3, 1, 1);
  words.model(series(3 * 50 + index, 12));
  words.expect("output");
  kit.run(list);
  kit.end();
}

// All is set before the first pass, and must still hold in the second.
SCENE(extended_dynamic_state) {
  Kit kit;
  Image& colour = kit.target("colour");
  Image& depth = kit.target("depth", {.format = VK_FORMAT_D32_SFLOAT_S8_UINT, .usage = kCopied});
  const Pass pass = make_pass(kit, {{.image = &colour}, {.image = &depth}});
  DrawState state(kit, paint_frag, pass.handle);
  state.viewports.viewportCount = state.viewports.scissorCount = 0;
  state.dynamic_states.clear();
  state.add_dynamic(
      {VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT,
       VK_DYNAMIC_STATE_CULL_MODE, VK_DYNAMIC_STATE_FRONT_FACE, VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY,
       VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE, VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE,
       VK_DYNAMIC_STATE_DEPTH_COMPARE_OP, VK_DYNAMIC_STATE_DEPTH_BOUNDS_TEST_ENABLE,
       VK_DYNAMIC_STATE_STENCIL_TEST_ENABLE, VK_DYNAMIC_STATE_STENCIL_OP,
       VK_DYNAMIC_STATE_STENCIL_REFERENCE, VK_DYNAMIC_STATE_STENCIL_WRITE_MASK,
       VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK, VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE,
       VK_DYNAMIC_STATE_DEPTH_BIAS_ENABLE, VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE});
  constexpr VkStencilFaceFlags kFaces = VK_STENCIL_FACE_FRONT_AND_BACK;
  Kit::begin();
  Commands& list = kit.commands();
  vkCmdBindPipeline(list, kGraphics, kit.pipeline(state.info));
  vkCmdSetViewportWithCount(list, 1, &kViewport);
  vkCmdSetCullMode(list, VK_CULL_MODE_BACK_BIT);
  vkCmdSetFrontFace(list, VK_FRONT_FACE_CLOCKWISE);
  vkCmdSetPrimitiveTopology(list, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST);
  vkCmdSetDepthTestEnable(list, VK_TRUE);
  vkCmdSetDepthWriteEnable(list, VK_TRUE);
  vkCmdSetDepthCompareOp(list, VK_COMPARE_OP_ALWAYS);
  vkCmdSetDepthBoundsTestEnable(list, VK_FALSE);
  vkCmdSetStencilTestEnable(list, VK_TRUE);
  vkCmdSetStencilOp(list, kFaces, VK_STENCIL_OP_KEEP, VK_STENCIL_OP_REPLACE, VK_STENCIL_OP_KEEP,
                    VK_COMPARE_OP_ALWAYS);
  vkCmdSetStencilReference(list, kFaces, 33);
  vkCmdSetStencilWriteMask(list, kFaces, 0xff);
  vkCmdSetStencilCompareMask(list, kFaces, 0xff);
  vkCmdSetRasterizerDiscardEnable(list, VK_FALSE);
  vkCmdSetDepthBiasEnable(list, VK_FALSE);
  vkCmdSetPrimitiveRestartEnable(list, VK_FALSE);
  const auto draw = [&](VkRect2D rect, uint32_t value) {
    vkCmdSetScissorWithCount(list, 1, &rect);
    list.push({.value = value, .depth = 0.5F});
    vkCmdDraw(list, 3, 1, 0, 0);
  };
  const auto end_pass_that_drew = [&](VkRect2D rect, uint32_t value) {
    vkCmdEndRenderPass(list);
    colour.paint(rect, value);
    depth.paint(rect, std::bit_cast<uint32_t>(0.5F));
    depth.paint(rect, 33, kStencil);
    colour.expect("target");
    depth.expect("target");
    depth.expect("target", kStencil);
  };
  list.begin(pass);
  draw(kLeft, 1);
  end_pass_that_drew(kLeft, 1);
  list.begin(pass);
  draw(kTop, 2);
  vkCmdSetRasterizerDiscardEnable(list, VK_TRUE);
  draw(kWhole, 3);
  vkCmdSetRasterizerDiscardEnable(list, VK_FALSE);
  vkCmdSetFrontFace(list, VK_FRONT_FACE_COUNTER_CLOCKWISE);
  draw(kWhole, 4);
  end_pass_that_drew(kTop, 2);
  kit.run(list);
  kit.end();
  expect_passes({1, 3});
}

SCENE(dynamic_vertex_input) {
  VkPhysicalDeviceVertexInputDynamicStateFeaturesEXT feature{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VERTEX_INPUT_DYNAMIC_STATE_FEATURES_EXT,
      .vertexInputDynamicState = VK_TRUE};
  Kit kit({.extensions = {VK_EXT_VERTEX_INPUT_DYNAMIC_STATE_EXTENSION_NAME},
           .extension_features = &feature});
  Image& colour = kit.target("colour");
  const Buffer& left = kit.buffer("left", {.words = corners_of(kLeft)});
  const Buffer& top = kit.buffer("top", {.words = corners_of(kTop)});
  const Buffer& values = kit.buffer("values", {.words = series(70)});
  const Buffer& indices = kit.buffer("indices", {.words = {0, 0x0001'0000, 0x0003'0002}});
  const Pass pass = make_pass(kit, {{.image = &colour}});
  DrawState state(kit, passed_frag, pass.handle);
  state.use_vertex_buffers(kit);
  state.add_dynamic({VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE});
  const VkPipeline any_stride = kit.pipeline(state.info);
  state.dynamic_states.back() = VK_DYNAMIC_STATE_VERTEX_INPUT_EXT;
  state.info.pVertexInputState = nullptr;
  const VkPipeline any_input = kit.pipeline(state.info);
  Kit::begin();
  Commands& list = kit.commands();
  list.begin(pass);
  list.set_up(any_stride);
  const VkBuffer buffers[] = {left, values};
  const VkDeviceSize offsets[] = {0, 4}, strides[] = {8, 12};
  vkCmdBindVertexBuffers2(list, 0, 2, buffers, offsets, nullptr, strides);
  vkCmdDraw(list, 4, 2, 0, 0);
  colour.paint(kLeft, values.words[1 + 3]);

  constexpr auto kBinding = VK_STRUCTURE_TYPE_VERTEX_INPUT_BINDING_DESCRIPTION_2_EXT;
  constexpr auto kAttribute = VK_STRUCTURE_TYPE_VERTEX_INPUT_ATTRIBUTE_DESCRIPTION_2_EXT;
  const VkVertexInputBindingDescription2EXT bindings[] = {
      {.sType = kBinding, .binding = 0, .stride = 8, .divisor = 1},
      {.sType = kBinding,
       .binding = 1,
       .stride = 16,
       .inputRate = VK_VERTEX_INPUT_RATE_INSTANCE,
       .divisor = 1}};
  const VkVertexInputAttributeDescription2EXT attributes[] = {
      {.sType = kAttribute, .location = 0, .binding = 0, .format = VK_FORMAT_R32G32_UINT},
      {.sType = kAttribute,
       .location = 1,
       .binding = 1,
       .format = VK_FORMAT_R32_UINT,
       .offset = 8}};
  list.set_up(any_input);
  list.bind_vertices(top, values);
  EXTENSION(kit, vkCmdSetVertexInputEXT)(list, 2, bindings, 2, attributes);
  vkCmdBindIndexBuffer(list, indices, 4, VK_INDEX_TYPE_UINT16);
  vkCmdDrawIndexed(list, 4, 1, 0, 0, 3);
  colour.paint(kTop, values.words[3 * 4 + 2]);
  vkCmdEndRenderPass(list);
  colour.expect("target");
  kit.run(list);
  kit.end();
  expect_passes({2});
}

SCENE(pipeline_that_outlives_its_parts) {
  Kit kit({.features13 = {.maintenance4 = VK_TRUE}});
  Image& colour = kit.target("colour");
  const Pass pass = make_pass(kit, {{.image = &colour}});
  const Pass alike = make_pass(kit, {{.image = &colour, .load = kClear}});
  const Layout layout = kit.layout({usual_binding(kWords)});
  DrawState state(kit, paint_frag, alike.handle);
  state.info.layout = layout.pipeline;
  const VkPipeline paint = kit.pipeline(state.info);
  for (const auto& stage : state.stages) kit.destroy(stage.module);
  kit.destroy(layout.set);
  kit.destroy(layout.pipeline);
  kit.destroy(alike.framebuffer);
  kit.destroy(alike.handle);
  Kit::begin();
  Commands& list = kit.commands();
  list.begin(pass);
  list.draw(paint, kMiddle, {.value = 1});
  vkCmdEndRenderPass(list);
  colour.paint(kMiddle, 1);
  colour.expect("target");
  kit.run(list);
  kit.end();
  expect_passes({1});
}

VkPipeline make_library(Kit& kit, const DrawState& state, VkGraphicsPipelineLibraryFlagsEXT part,
                        const VkPipelineShaderStageCreateInfo* stage = nullptr) {
  const VkGraphicsPipelineLibraryCreateInfoEXT library{
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, .flags = part};
  VkGraphicsPipelineCreateInfo info = state.info;
  info.pNext = &library;
  info.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR |
               VK_PIPELINE_CREATE_RETAIN_LINK_TIME_OPTIMIZATION_INFO_BIT_EXT;
  info.stageCount = stage ? 1 : 0;
  info.pStages = stage;
  return kit.pipeline(info);
}

// The vertex shader has no module, and the fragment shader's is gone before the libraries are
// linked.
SCENE(pipeline_libraries) {
  VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT feature{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT,
      .graphicsPipelineLibrary = VK_TRUE};
  Kit kit({.extensions = {VK_KHR_PIPELINE_LIBRARY_EXTENSION_NAME,
                          VK_EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION_NAME},
           .extension_features = &feature});
  Image& colour = kit.target("colour");
  const Pass pass = make_pass(kit, {{.image = &colour}});
  DrawState state(kit, paint_frag, pass.handle);
  const VkShaderModuleCreateInfo code{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = sizeof cover_vert,
                                      .pCode = cover_vert};
  state.stages[0].pNext = &code;
  state.stages[0].module = VK_NULL_HANDLE;
  const VkPipeline libraries[] = {
      make_library(kit, state, VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT),
      make_library(kit, state, VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT,
                   &state.stages[0]),
      make_library(kit, state, VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT,
                   &state.stages[1]),
      make_library(kit, state, VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT)};
  kit.destroy(state.stages[1].module);
  const auto link = [&](VkPipelineCreateFlags flags) {
    const VkPipelineLibraryCreateInfoKHR all{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
        .libraryCount = count_of(libraries),
        .pLibraries = libraries};
    return kit.pipeline({.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                         .pNext = &all,
                         .flags = flags,
                         .layout = kit.usual.pipeline,
                         .renderPass = pass.handle});
  };
  const VkPipeline quick = link(0);
  Kit::begin();
  Commands& list = kit.commands();
  list.begin(pass);
  list.draw(quick, kLeft, {.value = 1});
  list.draw(link(VK_PIPELINE_CREATE_LINK_TIME_OPTIMIZATION_BIT_EXT), kTop, {.value = 2});
  vkCmdEndRenderPass(list);
  colour.paint(kLeft, 1);
  colour.paint(kTop, 2);
  colour.expect("target");
  kit.run(list);
  kit.end();
  expect_passes({2});
}

}  // namespace
}  // namespace scenes

// How vertices become primitives, and those come to the screen, where Vulkan leaves a choice.
#include <bit>
#include <optional>

#include "kit/kit.h"
#include "spirv/counted.vert.h"
#include "spirv/paint.frag.h"
#include "spirv/passed.frag.h"

namespace scenes {
namespace {

// A pass over one colour target, in which counted.vert draws the given corners.
struct CountedPass {
  CountedPass(Kit& kit, const Words& corners)
      : kit(kit),
        colour(kit.target("colour")),
        corners(kit.buffer("corners", {.words = corners})),
        pass(make_pass(kit, {{.image = &colour}})),
        state(kit, passed_frag, pass.handle) {
    state.use_vertex_buffers(kit);
    state.stages[0] = kit.stage(VK_SHADER_STAGE_VERTEX_BIT, counted_vert);
    state.vertices.vertexBindingDescriptionCount = state.vertices.vertexAttributeDescriptionCount =
        1;
  }

  Commands& begin() {
    Kit::begin();
    Commands& list = kit.commands();
    list.begin(pass);
    list.bind_vertices(corners, corners);
    return list;
  }

  void end(Commands& list, uint32_t draws) {
    vkCmdEndRenderPass(list);
    colour.expect("target");
    kit.run(list);
    kit.end();
    expect_passes({draws});
  }

  Kit& kit;
  Image& colour;
  const Buffer& corners;
  const Pass pass;
  DrawState state;
};

Words corners_of_each(std::initializer_list<VkRect2D> rects) {
  Words all;
  for (const VkRect2D rect : rects) {
    for (const uint32_t word : corners_of(rect)) all.push_back(word);
  }
  return all;
}

const VkPhysicalDeviceVulkan11Features kDrawParameters{
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
    .shaderDrawParameters = VK_TRUE};

// The scissors keep to corners of the target that only one of the two triangles covers.
SCENE(provoking_vertices) {
  VkPhysicalDeviceVulkan11Features parameters = kDrawParameters;
  VkPhysicalDeviceProvokingVertexFeaturesEXT feature{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROVOKING_VERTEX_FEATURES_EXT,
      .pNext = &parameters,
      .provokingVertexLast = VK_TRUE};
  Kit kit({.extensions = {VK_EXT_PROVOKING_VERTEX_EXTENSION_NAME}, .extension_features = &feature});
  // A strip, and then a fan with the same two triangles.
  CountedPass drawn(kit, {0, 0, 16, 0, 0, 16, 16, 16, 16, 0, 16, 16, 0, 16, 0, 0});
  const VkPipelineRasterizationProvokingVertexStateCreateInfoEXT last{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT,
      .provokingVertexMode = VK_PROVOKING_VERTEX_MODE_LAST_VERTEX_EXT};
  drawn.state.raster.pNext = &last;
  drawn.state.raster.cullMode = VK_CULL_MODE_BACK_BIT;
  drawn.state.raster.frontFace = VK_FRONT_FACE_CLOCKWISE;
  Commands& list = drawn.begin();
  list.push({});
  const auto draw = [&](uint32_t first, int32_t x, int32_t y, uint32_t provoking) {
    const VkRect2D rect{.offset = {x, y}, .extent = {2, 2}};
    list.set_up(kit.pipeline(drawn.state.info), rect);
    vkCmdDraw(list, 4, 1, first, 0);
    drawn.colour.paint(rect, provoking);
  };
  draw(0, 0, 0, 2);
  draw(0, 14, 14, 3);
  drawn.state.assembly.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN;
  draw(4, 12, 14, 6);
  draw(4, 2, 0, 7);
  drawn.end(list, 4);
}

// Both triangles of a rectangle start with the same vertex. Only the indirect call uses its draws'
// numbers, which lavapipe leaves at 0 in the other.
SCENE(restarts_and_multiple_draws) {
  VkPhysicalDeviceVulkan11Features parameters = kDrawParameters;
  VkPhysicalDeviceIndexTypeUint8FeaturesEXT bytes{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_INDEX_TYPE_UINT8_FEATURES_EXT,
      .pNext = &parameters,
      .indexTypeUint8 = VK_TRUE};
  VkPhysicalDevicePrimitiveTopologyListRestartFeaturesEXT lists{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PRIMITIVE_TOPOLOGY_LIST_RESTART_FEATURES_EXT,
      .pNext = &bytes,
      .primitiveTopologyListRestart = VK_TRUE};
  VkPhysicalDeviceMultiDrawFeaturesEXT several{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MULTI_DRAW_FEATURES_EXT,
      .pNext = &lists,
      .multiDraw = VK_TRUE};
  Kit kit({.features = {.multiDrawIndirect = VK_TRUE},
           .extensions = {VK_EXT_INDEX_TYPE_UINT8_EXTENSION_NAME,
                          VK_EXT_PRIMITIVE_TOPOLOGY_LIST_RESTART_EXTENSION_NAME,
                          VK_EXT_MULTI_DRAW_EXTENSION_NAME},
           .extension_features = &several});
  CountedPass drawn(kit, corners_of_each({kLeft, kTop, kMiddle}));
  // 0 1 3, a corner that the restart drops, and 0 3 2.
  const Buffer& indices = kit.buffer("indices", {.words = {0x01'03'01'00, 0x02'03'00'ff}});
  const Buffer& records = kit.buffer("records", {.words = {0, 0, 0, 0, 0, 8, 1, 0, 8, 0}});
  drawn.state.assembly.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
  drawn.state.assembly.primitiveRestartEnable = VK_TRUE;
  Commands& list = drawn.begin();
  list.set_up(kit.pipeline(drawn.state.info));
  list.push({.value = 10});
  vkCmdBindIndexBuffer(list, indices, 0, VK_INDEX_TYPE_UINT8_EXT);
  const VkMultiDrawIndexedInfoEXT draws[] = {{.indexCount = 8},
                                             {.indexCount = 8, .vertexOffset = 4}};
  EXTENSION(kit, vkCmdDrawMultiIndexedEXT)(list, 2, draws, 1, 0, sizeof draws[0], nullptr);
  drawn.colour.paint(kLeft, 10);
  drawn.colour.paint(kTop, 10 + 4);
  list.push({.value = 10, .index = 100});
  vkCmdDrawIndexedIndirect(list, records, 0, 2, sizeof(VkDrawIndexedIndirectCommand));
  drawn.colour.paint(kMiddle, 10 + 8 + 100);
  drawn.end(list, 2);
}

SCENE(large_points_in_a_flipped_viewport) {
  VkPhysicalDeviceVulkan11Features parameters = kDrawParameters;
  Kit kit({.features = {.largePoints = VK_TRUE}, .extension_features = &parameters});
  CountedPass drawn(kit, {4, 3, 11, 5});
  drawn.state.assembly.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
  Commands& list = drawn.begin();
  list.set_up(kit.pipeline(drawn.state.info));
  const VkViewport flipped{.y = kSide, .width = kSide, .height = -16, .maxDepth = 1};
  vkCmdSetViewport(list, 0, 1, &flipped);
  list.push({.value = 20, .index = 4});
  vkCmdDraw(list, 2, 1, 0, 0);
  drawn.colour.paint({.offset = {2, 11}, .extent = {4, 4}}, 20);
  drawn.colour.paint({.offset = {9, 9}, .extent = {4, 4}}, 21);
  drawn.end(list, 1);
}

SCENE(depth_that_is_clipped_or_clamped) {
  VkPhysicalDeviceDepthClipControlFeaturesEXT control{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DEPTH_CLIP_CONTROL_FEATURES_EXT,
      .depthClipControl = VK_TRUE};
  VkPhysicalDeviceDepthClipEnableFeaturesEXT enable{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DEPTH_CLIP_ENABLE_FEATURES_EXT,
      .pNext = &control,
      .depthClipEnable = VK_TRUE};
  Kit kit({.features = {.depthClamp = VK_TRUE},
           .extensions = {VK_EXT_DEPTH_CLIP_CONTROL_EXTENSION_NAME,
                          VK_EXT_DEPTH_CLIP_ENABLE_EXTENSION_NAME},
           .extension_features = &enable});
  Image& depth = kit.target("depth", {.format = VK_FORMAT_D32_SFLOAT, .usage = kCopied});
  const Pass pass = make_pass(kit, {{.image = &depth}});
  DrawState state(kit, paint_frag, pass.handle);
  state.info.stageCount = 1;
  state.blend.attachmentCount = 0;
  Kit::begin();
  Commands& list = kit.commands();
  list.begin(pass);
  int32_t row = 0;
  const auto draw = [&](float given, std::optional<float> left) {
    const VkRect2D rect{.offset = {0, row++}, .extent = {kSide, 1}};
    const VkViewport middle{.width = kSide, .height = kSide, .minDepth = 0.25F, .maxDepth = 0.75F};
    list.set_up(kit.pipeline(state.info), rect);
    vkCmdSetViewport(list, 0, 1, &middle);
    list.push({.depth = given});
    vkCmdDraw(list, 3, 1, 0, 0);
    if (left) depth.paint(rect, std::bit_cast<uint32_t>(*left));
  };
  draw(0.5F, 0.5F);
  draw(-0.5F, std::nullopt);
  state.raster.depthClampEnable = VK_TRUE;
  draw(1.25F, 0.75F);
  VkPipelineRasterizationDepthClipStateCreateInfoEXT clips{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_DEPTH_CLIP_STATE_CREATE_INFO_EXT,
      .depthClipEnable = VK_TRUE};
  state.raster.pNext = &clips;
  draw(1.25F, std::nullopt);
  state.raster.depthClampEnable = clips.depthClipEnable = VK_FALSE;
  draw(1.25F, 0.875F);
  const VkPipelineViewportDepthClipControlCreateInfoEXT from_minus_one{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_DEPTH_CLIP_CONTROL_CREATE_INFO_EXT,
      .negativeOneToOne = VK_TRUE};
  state.raster.pNext = nullptr;
  state.viewports.pNext = &from_minus_one;
  draw(-0.5F, 0.375F);
  vkCmdEndRenderPass(list);
  depth.expect("target");
  kit.run(list);
  kit.end();
  expect_passes({6});
}

}  // namespace
}  // namespace scenes

// What holds over several calls: a condition, transform feedback, and views.
#include "kit/kit.h"
#include "spirv/constants.comp.h"
#include "spirv/fed.vert.h"
#include "spirv/paint.frag.h"
#include "spirv/view.frag.h"

namespace scenes {
namespace {

SCENE(conditional_rendering) {
  VkPhysicalDeviceConditionalRenderingFeaturesEXT feature{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_CONDITIONAL_RENDERING_FEATURES_EXT,
      .conditionalRendering = VK_TRUE};
  Kit kit({.extensions = {VK_EXT_CONDITIONAL_RENDERING_EXTENSION_NAME},
           .extension_features = &feature});
  Image& colour = kit.target("colour");
  const Buffer& conditions =
      kit.buffer("conditions",
                 {.words = {0, 256}, .more_usage = VK_BUFFER_USAGE_CONDITIONAL_RENDERING_BIT_EXT});
  const Pass pass = make_pass(kit, {{.image = &colour}});
  const VkPipeline paint = kit.graphics(paint_frag, pass.handle);
  Kit::begin();
  Commands& list = kit.commands();
  list.begin(pass);
  const auto draw = [&](uint32_t word, bool inverts, VkRect2D rect, uint32_t value) {
    const VkConditionalRenderingBeginInfoEXT info{
        .sType = VK_STRUCTURE_TYPE_CONDITIONAL_RENDERING_BEGIN_INFO_EXT,
        .buffer = conditions,
        .offset = word * 4UL,
        .flags = inverts ? uint32_t{VK_CONDITIONAL_RENDERING_INVERTED_BIT_EXT} : 0};
    EXTENSION(kit, vkCmdBeginConditionalRenderingEXT)(list, &info);
    list.draw(paint, rect, {.value = value});
    EXTENSION(kit, vkCmdEndConditionalRenderingEXT)(list);
    if ((conditions.words[word] != 0) != inverts) colour.paint(rect, value);
  };
  draw(1, false, kLeft, 1);
  draw(0, false, kWhole, 2);
  draw(0, true, kTop, 3);
  draw(1, true, kWhole, 4);
  vkCmdEndRenderPass(list);
  colour.expect("target");
  kit.run(list);
  kit.end();
  expect_passes({4});
}

// The second pass goes on where the first has left its counter, and has room for one triangle.
SCENE(transform_feedback) {
  VkPhysicalDeviceTransformFeedbackFeaturesEXT feature{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT,
      .transformFeedback = VK_TRUE};
  Kit kit(
      {.extensions = {VK_EXT_TRANSFORM_FEEDBACK_EXTENSION_NAME}, .extension_features = &feature});
  Buffer& fed = kit.buffer(
      "fed",
      {.words = series(500, 44), .more_usage = VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT});
  Buffer& counter = kit.buffer(
      "counter",
      {.words = {0}, .more_usage = VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_COUNTER_BUFFER_BIT_EXT});
  const Pass pass = make_pass(kit, {});
  DrawState state(kit, paint_frag, pass.handle);
  state.stages[0] = kit.stage(VK_SHADER_STAGE_VERTEX_BIT, fed_vert);
  state.info.stageCount = 1;
  state.blend.attachmentCount = 0;
  state.raster.rasterizerDiscardEnable = VK_TRUE;
  state.assembly.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
  const VkPipeline pipeline = kit.pipeline(state.info);
  Kit::begin();
  Commands& list = kit.commands();
  const VkDeviceSize start = 0;
  uint32_t vertices = 0;
  const auto feed = [&](const Words& values, uint32_t instances) {
    list.begin(pass);
    list.set_up(pipeline);
    EXTENSION(kit, vkCmdBindTransformFeedbackBuffersEXT)(list, 0, 1, &fed.handle, &start, nullptr);
    EXTENSION(kit, vkCmdBeginTransformFeedbackEXT)(list, 0, vertices > 0, &counter.handle, &start);
    for (const uint32_t value : values) {
      list.push({.value = value});
      vkCmdDraw(list, 3, instances, 5, 2);
      for (uint32_t corner = 0; corner < 3; ++corner, ++vertices) {
        fed.model({value}, vertices * 4);
        fed.model({5 + corner, 2}, vertices * 4 + 2);
      }
    }
    EXTENSION(kit, vkCmdEndTransformFeedbackEXT)(list, 0, 1, &counter.handle, &start);
    vkCmdEndRenderPass(list);
    list.barrier();
    fed.expect("output");
  };
  feed({7, 8}, 1);
  feed({9}, 2);
  counter.model({vertices * 16});
  kit.run(list);
  kit.end();
  expect_passes({2, 1});
}

// The layer between the two views is neither cleared nor drawn to.
SCENE(multiple_views) {
  VkPhysicalDeviceVulkan11Features feature{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .multiview = VK_TRUE};
  Kit kit({.features13 = {.dynamicRendering = VK_TRUE}, .extension_features = &feature});
  Image& colour = kit.target("colour", {.slices = 3});
  DrawState state(kit, view_frag);
  state.rendering.viewMask = 0b101;
  const VkRenderingAttachmentInfo attached{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                           .imageView = colour.view,
                                           .imageLayout = kTarget,
                                           .loadOp = kClear,
                                           .clearValue = colour_of(5)};
  const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                             .renderArea = kWhole,
                             .viewMask = state.rendering.viewMask,
                             .colorAttachmentCount = 1,
                             .pColorAttachments = &attached};
  Kit::begin();
  Commands& list = kit.commands();
  vkCmdBeginRendering(list, &info);
  list.draw(kit.pipeline(state.info), kLeft, {.value = 30});
  vkCmdEndRendering(list);
  for (const uint32_t view : {0, 2}) {
    colour.fill(5, {.slice = view});
    colour.paint(kLeft, 30 + view, {.slice = view});
    colour.expect("target", {.slice = view});
  }
  kit.run(list);
  kit.end();
  expect_passes({1});
}

SCENE(dispatch_from_a_base) {
  Kit kit;
  Buffer& words = kit.buffer("words");
  const uint32_t constants[] = {4, VK_TRUE};
  const VkSpecializationMapEntry entries[] = {{.constantID = 0, .size = 4},
                                              {.constantID = 7, .offset = 4, .size = 4}};
  const VkSpecializationInfo special{.mapEntryCount = count_of(entries),
                                     .pMapEntries = entries,
                                     .dataSize = sizeof constants,
                                     .pData = constants};
  VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                   .flags = VK_PIPELINE_CREATE_DISPATCH_BASE_BIT,
                                   .stage = kit.stage(VK_SHADER_STAGE_COMPUTE_BIT, constants_comp),
                                   .layout = kit.usual.pipeline};
  info.stage.pSpecializationInfo = &special;
  VkPipeline pipeline;
  ok(vkCreateComputePipelines(kit.device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
  Kit::begin();
  Commands& list = kit.commands();
  vkCmdBindPipeline(list, kCompute, kit.own(pipeline, vkDestroyPipeline));
  list.bind(kCompute, kit.set({whole(kWords, words)}), kit.usual);
  list.push({.value = 40});
  vkCmdDispatchBase(list, 1, 0, 0, 2, 1, 1);
  words.model(series(40 + 4, 8), 4);
  words.expect("output");
  kit.run(list);
  kit.end();
}

}  // namespace
}  // namespace scenes

// Draws that are hard to cut or to edit one by one, since they share a call, a block or a scope.
#include <bit>

#include "kit/kit.h"
#include "spirv/block.frag.h"
#include "spirv/numbered.vert.h"
#include "spirv/paint.frag.h"
#include "spirv/passed.frag.h"
#include "spirv/streamed.vert.h"
#include "spirv/tint.frag.h"
#include "spirv/uniform.comp.h"

namespace scenes {
namespace {

Words floats_as_words(std::initializer_list<float> values) {
  Words words;
  for (const float value : values) words.push_back(std::bit_cast<uint32_t>(value));
  return words;
}

// Each command covers the target with 40 plus its number.
SCENE(numbered_commands) {
  Kit kit({.features = {.multiDrawIndirect = VK_TRUE},
           .extensions = {VK_KHR_SHADER_DRAW_PARAMETERS_EXTENSION_NAME}});
  Image& colour = kit.target("colour");
  const Buffer& records = kit.buffer("records", {.words = {3, 1, 0, 0, 3, 1, 0, 0, 3, 1, 0, 0}});
  const Pass pass = make_pass(kit, {{.image = &colour}});
  DrawState state(kit, passed_frag, pass.handle);
  state.stages[0] = kit.stage(VK_SHADER_STAGE_VERTEX_BIT, numbered_vert);
  Kit::begin();
  Commands& list = kit.commands();
  list.begin(pass);
  list.set_up(kit.pipeline(state.info));
  vkCmdDrawIndirect(list, records, 0, 3, sizeof(VkDrawIndirectCommand));
  vkCmdEndRenderPass(list);
  colour.fill(42);
  colour.expect("target");
  kit.run(list);
  kit.end();
  expect_passes({1});
}

// Three draws share one bind of a pipeline and of a block, which the GPU has just written.
SCENE(draws_that_share_a_block) {
  Kit kit;
  Image& colour = kit.target("colour", {.format = VK_FORMAT_R8G8B8A8_UNORM});
  Buffer& block = kit.buffer("block");
  const Buffer& upload = kit.buffer("upload", {.words = floats_as_words({0.2F, 0.4F, 0.6F})});
  const Pass pass = make_pass(
      kit, {{.image = &colour, .load = kClear, .clear = {.color = {{0.2F, 0.2F, 0.2F, 0.2F}}}}});
  Kit::begin();
  Commands& list = kit.commands();
  list.copy(block, upload, 0, 0, 3);
  list.begin(pass);
  colour.fill(0x33333333);
  list.set_up(kit.graphics(block_frag, pass.handle));
  list.bind(kGraphics, kit.set({whole(kUniform, block)}), kit.usual);
  list.push({});
  for (const int32_t row : {0, 1, 2}) {
    const VkRect2D rect{.offset = {0, row}, .extent = {kSide, 1}};
    vkCmdSetScissor(list, 0, 1, &rect);
    vkCmdDraw(list, 3, 1, 0, 0);
    colour.paint(rect, 0x33996633);
  }
  vkCmdEndRenderPass(list);
  colour.expect("target");
  kit.run(list);
  kit.end();
  expect_passes({3});
}

// The second subpass draws on top of what the first has resolved.
SCENE(draws_over_a_resolve) {
  constexpr VkFormat kBytes = VK_FORMAT_R8G8B8A8_UNORM;
  constexpr VkRect2D kCorner{.extent = {12, 10}};
  Kit kit;
  Image& samples = kit.target("samples", {.format = kBytes,
                                          .samples = VK_SAMPLE_COUNT_4_BIT,
                                          .usage = 0,
                                          .layout = VK_IMAGE_LAYOUT_UNDEFINED});
  Image& colour = kit.target("colour", {.format = kBytes});
  const Pass pass =
      make_pass(kit, {{.image = &samples, .load = kClear}, {.image = &colour, .load = kNotLoaded}},
                {{.targets = {0}, .resolves = {1}}, {.targets = {1}}});
  DrawState state(kit, tint_frag, pass.handle);
  state.samples.rasterizationSamples = VK_SAMPLE_COUNT_4_BIT;
  const VkPipeline first = kit.pipeline(state.info);
  state.samples.rasterizationSamples = VK_SAMPLE_COUNT_1_BIT;
  state.info.subpass = 1;
  const VkPipeline second = kit.pipeline(state.info);
  Kit::begin();
  Commands& list = kit.commands();
  list.begin(pass);
  colour.fill(0);
  for (const auto& [rect, value] :
       {std::pair{kWhole, 1U}, {kCorner, 2U}, {kLeft, 3U}, {kTop, 4U}}) {
    if (value == 3) vkCmdNextSubpass(list, VK_SUBPASS_CONTENTS_INLINE);
    list.draw(value < 3 ? first : second, rect, {.value = value});
    colour.paint(rect, value);
  }
  vkCmdEndRenderPass(list);
  colour.expect("target");
  kit.run(list);
  kit.end();
  expect_passes({2, 2});
}

// Each draw appends to what the one before it wrote.
SCENE(streamed_draws) {
  VkPhysicalDeviceTransformFeedbackFeaturesEXT feature{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT,
      .transformFeedback = VK_TRUE};
  Kit kit(
      {.extensions = {VK_EXT_TRANSFORM_FEEDBACK_EXTENSION_NAME}, .extension_features = &feature});
  Image& colour = kit.target("colour");
  Buffer& words =
      kit.buffer("words", {.more_usage = VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT});
  const Pass pass = make_pass(kit, {{.image = &colour}});
  DrawState state(kit, paint_frag, pass.handle);
  state.stages[0] = kit.stage(VK_SHADER_STAGE_VERTEX_BIT, streamed_vert);
  state.info.stageCount = 1;
  state.raster.rasterizerDiscardEnable = VK_TRUE;
  const VkDeviceSize offset = 0;
  Kit::begin();
  Commands& list = kit.commands();
  list.begin(pass);
  list.set_up(kit.pipeline(state.info));
  EXTENSION(kit, vkCmdBindTransformFeedbackBuffersEXT)(list, 0, 1, &words.handle, &offset, nullptr);
  EXTENSION(kit, vkCmdBeginTransformFeedbackEXT)(list, 0, 0, nullptr, nullptr);
  for (const uint32_t draw : {0, 1, 2}) {
    list.push({.value = 10 * (draw + 1)});
    vkCmdDraw(list, 3, 1, 0, 0);
    words.model(series(10 * (draw + 1), 3), 3 * draw);
  }
  EXTENSION(kit, vkCmdEndTransformFeedbackEXT)(list, 0, 0, nullptr, nullptr);
  vkCmdEndRenderPass(list);
  words.expect("output");
  kit.run(list);
  kit.end();
  expect_passes({3});
}

// The first draw runs, and the second does not.
SCENE(conditional_draws) {
  VkPhysicalDeviceConditionalRenderingFeaturesEXT feature{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_CONDITIONAL_RENDERING_FEATURES_EXT,
      .conditionalRendering = VK_TRUE};
  Kit kit({.extensions = {VK_EXT_CONDITIONAL_RENDERING_EXTENSION_NAME},
           .extension_features = &feature});
  Image& colour = kit.target("colour");
  const Buffer& conditions = kit.buffer(
      "conditions", {.words = {1, 0}, .more_usage = VK_BUFFER_USAGE_CONDITIONAL_RENDERING_BIT_EXT});
  const Pass pass = make_pass(kit, {{.image = &colour, .load = kClear, .clear = colour_of(9)}});
  const VkPipeline paint = kit.graphics(paint_frag, pass.handle);
  Kit::begin();
  Commands& list = kit.commands();
  list.begin(pass);
  for (const auto& [rect, draw] : {std::pair{kLeft, 0U}, {kTop, 1U}}) {
    const VkConditionalRenderingBeginInfoEXT condition{
        .sType = VK_STRUCTURE_TYPE_CONDITIONAL_RENDERING_BEGIN_INFO_EXT,
        .buffer = conditions,
        .offset = draw * 4UL};
    EXTENSION(kit, vkCmdBeginConditionalRenderingEXT)(list, &condition);
    list.draw(paint, rect, {.value = draw + 1});
    EXTENSION(kit, vkCmdEndConditionalRenderingEXT)(list);
  }
  vkCmdEndRenderPass(list);
  colour.fill(9);
  colour.paint(kLeft, 1);
  colour.expect("target");
  kit.run(list);
  kit.end();
  expect_passes({2});
}

SCENE(pushed_uniform_buffer) {
  Kit kit({.extensions = {VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME}});
  const Layout layout =
      kit.layout({usual_binding(kWords), usual_binding(kSource), usual_binding(kUniform)},
                 VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR);
  Buffer& words = kit.buffer("words");
  const Buffer& source = kit.buffer("source", {.words = series(100)});
  const Descriptor both[] = {whole(kWords, words), whole(kUniform, source)};
  const VkWriteDescriptorSet writes[] = {both[0].write(VK_NULL_HANDLE),
                                         both[1].write(VK_NULL_HANDLE)};
  Kit::begin();
  Commands& list = kit.commands();
  vkCmdBindPipeline(list, kCompute, kit.compute(uniform_comp, layout));
  EXTENSION(kit, vkCmdPushDescriptorSetKHR)(list, kCompute, layout.pipeline, 0, 2, writes);
  for (const uint32_t value : {1, 2}) {
    list.dispatch({.value = value});
    model_add(words, source.words, value);
  }
  kit.run(list);
  kit.end();
}

}  // namespace
}  // namespace scenes

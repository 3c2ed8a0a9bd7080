// Command buffers and other objects that are older than the capture, or do not outlast it.
#include "kit/kit.h"
#include "spirv/add.comp.h"
#include "spirv/paint.frag.h"

namespace scenes {
namespace {

SCENE(secondary_command_buffers) {
  Kit kit;
  Image& colour = kit.target("colour");
  Buffer& words = kit.buffer("words", {.words = series(1)});
  const Buffer& source = kit.buffer("source", {.words = series(100)});
  const Pass pass = make_pass(kit, {{.image = &colour}});
  const VkPipeline paint = kit.graphics(paint_frag, pass.handle);
  const auto drawing = [&](VkRect2D rect, uint32_t value, VkFramebuffer framebuffer) {
    const VkCommandBufferInheritanceInfo inside{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO,
        .renderPass = pass.handle,
        .framebuffer = framebuffer};
    Commands& inner =
        kit.commands(kit.queue, VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT, &inside);
    inner.draw(paint, rect, {.value = value});
    inner.close();
    colour.paint(rect, value);
    return inner.handle;
  };
  const VkCommandBuffer early = drawing(kLeft, 1, pass.framebuffer);
  // Each of its dispatches needs a checkpoint, each time that it runs.
  const VkCommandBufferInheritanceInfo outside{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
  Commands& adding =
      kit.commands(kit.queue, VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT, &outside);
  adding.use(add_comp, kit.set({whole(kWords, words), whole(kSource, source)}));
  for (const uint32_t value : {5, 6}) adding.dispatch({.value = value});
  adding.close();
  Kit::begin();
  Commands& list = kit.commands();
  const auto add_twice = [&] {
    vkCmdExecuteCommands(list, 1, &adding.handle);
    list.barrier();
    for (const uint32_t value : {5, 6}) model_add(words, source.words, value);
  };
  add_twice();
  const VkCommandBuffer draws[] = {early, drawing(kTop, 2, VK_NULL_HANDLE)};
  list.begin(pass, VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS);
  vkCmdExecuteCommands(list, count_of(draws), draws);
  vkCmdEndRenderPass(list);
  colour.expect("target");
  add_twice();
  list.add(words, source, 7);
  kit.run(list);
  kit.end();
  expect_passes({2});
}

SCENE(recorded_before_the_capture) {
  Kit kit;
  Image& colour = kit.target("colour");
  Buffer& words = kit.buffer("words");
  Buffer& source = kit.buffer("source", {.mapped = true});
  const Pass pass = make_pass(kit, {{.image = &colour}});
  Commands& list = kit.commands();
  list.use(add_comp, kit.set({whole(kWords, words), whole(kSource, source)}));
  list.dispatch({.value = 1});
  list.begin(pass);
  list.draw(kit.graphics(paint_frag, pass.handle), kTop, {.value = 2});
  vkCmdEndRenderPass(list);
  colour.paint(kTop, 2);
  const auto run_with = [&](uint32_t first) {
    source.write(series(first));
    kit.run(list);
    model_add(words, source.words, 1);
    colour.expect("target");
  };
  run_with(100);
  Kit::begin();
  run_with(200);
  run_with(300);
  kit.end();
  expect_passes({1, 1});
}

SCENE(command_buffer_recorded_again) {
  Kit kit;
  Buffer& words = kit.buffer("words");
  const Buffer& source = kit.buffer("source", {.words = series(10)});
  Commands& list = kit.commands(kit.queue, VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
  list.add(words, source, 1);
  kit.run(list);
  Kit::begin();
  for (const uint32_t value : {2, 3}) {
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                         .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    ok(vkResetCommandPool(kit.device, list.pool, 0));
    ok(vkBeginCommandBuffer(list, &begin));
    list.closed = false;
    list.add(words, source, value);
    kit.run(list);
  }
  kit.end();
}

// A driver is likely to give each round the handles of the round before.
SCENE(objects_that_come_and_go) {
  Kit kit;
  Buffer& sums = kit.buffer("sums");
  Buffer& texels = kit.buffer("texels", {.words = Words(kTexels)});
  Buffer& old = kit.buffer("old", {.words = series(50)});
  Kit::begin();
  Commands& first = kit.commands();
  first.add(sums, old, 0);
  kit.run(first);
  kit.discard(old);
  for (const uint32_t round : {1, 2, 3}) {
    Buffer& source = kit.buffer("source " + std::to_string(round),
                                {.words = series(round * 100), .mapped = true});
    Image& colour =
        kit.target("colour " + std::to_string(round), {.layout = VK_IMAGE_LAYOUT_UNDEFINED});
    const Pass pass = make_pass(
        kit,
        {{.image = &colour, .load = kClear, .clear = colour_of(round), .final_layout = kRead}});
    const VkPipeline paint = kit.graphics(paint_frag, pass.handle);
    Commands& list = kit.commands();
    list.add(sums, source, round);
    list.begin(pass);
    list.draw(paint, kMiddle, {.value = round + 10});
    vkCmdEndRenderPass(list);
    colour.fill(round);
    colour.paint(kMiddle, round + 10);
    colour.expect("target");
    list.sample(texels, colour);
    kit.run(list);
    kit.destroy(list.pool);
    kit.destroy(paint);
    kit.destroy(pass.framebuffer);
    kit.destroy(pass.handle);
    kit.discard(colour);
    kit.discard(source);
  }
  kit.end();
  expect_passes({1, 1, 1});
}

}  // namespace
}  // namespace scenes

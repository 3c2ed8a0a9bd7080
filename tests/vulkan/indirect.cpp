// Draws and dispatches whose arguments a shader has just written.
#include "kit/kit.h"
#include "spirv/constants.comp.h"
#include "spirv/passed.frag.h"

namespace scenes {
namespace {

// A buffer of zeroes, to which add.comp writes `words`.
VkBuffer written_by_shader(Kit& kit, const Commands& list, const char* name, Words words) {
  words.resize(16);
  Buffer& buffer = kit.buffer(name, {.mapped = true});
  list.add(buffer, kit.buffer(std::string("source of ") + name, {.words = words, .mapped = true}),
           0);
  return buffer;
}

SCENE(indirect_dispatch) {
  Kit kit;
  Buffer& words = kit.buffer("words", {.words = series(1)});
  const VkPipeline four_threads = kit.compute(constants_comp, kit.usual, {0, 4});
  Kit::begin();
  Commands& list = kit.commands();
  const VkBuffer groups = written_by_shader(kit, list, "groups", {9, 3, 1, 1});
  vkCmdBindPipeline(list, kCompute, four_threads);
  list.bind(kCompute, kit.set({whole(kWords, words)}), kit.usual);
  list.push({.value = 77});
  vkCmdDispatchIndirect(list, groups, 4);
  words.model(Words(12, 77));
  words.expect("output");
  kit.run(list);
  kit.end();
}

// Each count leaves out a last command, which would cover the whole target.
SCENE(indirect_draws) {
  Kit kit({.features = {.multiDrawIndirect = VK_TRUE, .drawIndirectFirstInstance = VK_TRUE},
           .features12 = {.drawIndirectCount = VK_TRUE}});
  Image& colour = kit.target("colour");
  const VkRect2D rects[] = {kLeft, kTop, kMiddle, kWhole};
  Words all_corners;
  for (const VkRect2D rect : rects) {
    for (const uint32_t word : corners_of(rect)) all_corners.push_back(word);
  }
  const Buffer& corners = kit.buffer("corners", {.words = all_corners});
  const Buffer& values = kit.buffer("values", {.words = series(70)});
  const Buffer& indices = kit.buffer("indices", {.words = series(0)});
  const Pass pass = make_pass(kit, {{.image = &colour}});
  DrawState state(kit, passed_frag, pass.handle);
  state.use_vertex_buffers(kit);
  Kit::begin();
  Commands& list = kit.commands();
  const VkBuffer plain =
      written_by_shader(kit, list, "plain", {4, 1, 0, 1, 4, 1, 4, 2, 4, 1, 8, 3, 4, 1, 12, 4});
  const VkBuffer indexed =
      written_by_shader(kit, list, "indexed", {4, 1, 0, 0, 5, 4, 1, 0, 4, 6, 4, 1, 12, 0, 7});
  const VkBuffer counts = written_by_shader(kit, list, "counts", {9, 2, 1});
  list.set_up(kit.pipeline(state.info));
  list.bind_vertices(corners, values);
  vkCmdBindIndexBuffer(list, indices, 0, VK_INDEX_TYPE_UINT32);
  const auto drew = [&](VkRect2D rect, uint32_t instance) {
    colour.paint(rect, values.words[instance]);
  };
  list.begin(pass);
  vkCmdDrawIndirectCount(list, plain, 16, counts, 4, 3, 16);
  drew(kTop, 2);
  drew(kMiddle, 3);
  vkCmdDrawIndexedIndirect(list, indexed, 0, 1, 20);
  drew(kLeft, 5);
  vkCmdEndRenderPass(list);
  colour.expect("target");
  list.begin(pass);
  vkCmdDrawIndirect(list, plain, 0, 2, 32);
  drew(kLeft, 1);
  drew(kMiddle, 3);
  vkCmdDrawIndexedIndirectCount(list, indexed, 20, counts, 8, 2, 20);
  drew(kTop, 6);
  vkCmdEndRenderPass(list);
  colour.expect("target");
  kit.run(list);
  kit.end();
  expect_passes({2, 2});
}

}  // namespace
}  // namespace scenes

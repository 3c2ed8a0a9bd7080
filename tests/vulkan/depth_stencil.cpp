// Depth and stencil, whose planes are copied apart.
#include <bit>

#include "kit/kit.h"
#include "spirv/paint.frag.h"

namespace scenes {
namespace {

constexpr VkStencilOpState kMarking{.passOp = VK_STENCIL_OP_REPLACE,
                                    .compareOp = VK_COMPARE_OP_ALWAYS,
                                    .writeMask = 0xff,
                                    .reference = 0x5a};

// Both tests read what was there before the capture.
SCENE(depth_and_stencil) {
  Kit kit;
  Image& colour = kit.target("colour");
  Image& depth = kit.target("depth", {.format = VK_FORMAT_D32_SFLOAT_S8_UINT, .usage = kCopied});
  const Pass pass = make_pass(kit, {{.image = &colour}, {.image = &depth}});
  DrawState state(kit, paint_frag, pass.handle);
  state.depth.depthCompareOp = VK_COMPARE_OP_LESS;
  state.depth.stencilTestEnable = VK_TRUE;
  state.depth.front = state.depth.back = kMarking;
  const VkPipeline nearer = kit.pipeline(state.info);
  state.depth.depthTestEnable = VK_FALSE;
  state.depth.front =
      state.depth.back = {.compareOp = VK_COMPARE_OP_EQUAL, .compareMask = 1, .reference = 1};
  const VkPipeline where_odd = kit.pipeline(state.info);
  Kit::begin();
  Commands& list = kit.commands();
  list.begin(pass);
  list.draw(nearer, kWhole, {.value = 1, .depth = 0.5F});
  list.draw(where_odd, kWhole, {.value = 2});
  vkCmdEndRenderPass(list);
  for (uint32_t texel = 0; texel < kTexels; ++texel) {
    if (0.5F < std::bit_cast<float>(depth.at()[texel])) {
      colour.at()[texel] = 1;
      depth.at()[texel] = std::bit_cast<uint32_t>(0.5F);
      depth.at(kStencil)[texel] = kMarking.reference;
    }
    if (depth.at(kStencil)[texel] & 1) colour.at()[texel] = 2;
  }
  colour.expect("target");
  depth.expect("target");
  depth.expect("target", kStencil);
  kit.run(list);
  kit.end();
  expect_passes({2});
}

// Only the depths 0 and 1 are exact in a normalised format.
void draw_to_depth_alone(VkFormat format, uint32_t farthest) {
  Kit kit;
  Image& depth = kit.target("depth", {.format = format, .usage = kCopied});
  const Pass pass = make_pass(kit, {{.image = &depth}});
  DrawState state(kit, paint_frag, pass.handle);
  state.info.stageCount = 1;
  state.blend.attachmentCount = 0;
  state.depth.stencilTestEnable = depth.has_stencil();
  state.depth.front = state.depth.back = kMarking;
  const VkPipeline pipeline = kit.pipeline(state.info);
  Kit::begin();
  Commands& list = kit.commands();
  list.begin(pass);
  list.draw(pipeline, kLeft, {.depth = 1});
  list.draw(pipeline, kTop, {.depth = 0});
  vkCmdEndRenderPass(list);
  depth.paint(kLeft, farthest);
  depth.paint(kTop, 0);
  depth.expect("target");
  if (depth.has_stencil()) {
    for (const VkRect2D rect : {kLeft, kTop}) depth.paint(rect, kMarking.reference, kStencil);
    depth.expect("target", kStencil);
  }
  kit.run(list);
  kit.end();
  expect_passes({2});
}

SCENE(depth_of_16_bits) { draw_to_depth_alone(VK_FORMAT_D16_UNORM, 0xffff); }

SCENE(depth_of_24_bits) { draw_to_depth_alone(VK_FORMAT_D24_UNORM_S8_UINT, 0xffffff); }

}  // namespace
}  // namespace scenes

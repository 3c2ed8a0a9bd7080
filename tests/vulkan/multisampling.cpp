// Images with four samples. Only texels whose samples are equal are resolved, so that it is exact.
// Each scissor starts at the corner, since lavapipe 25 lets samples through to the left of one.
#include <algorithm>
#include <bit>

#include "kit/kit.h"
#include "spirv/tint.frag.h"

namespace scenes {
namespace {

constexpr VkFormat kColours = VK_FORMAT_R8G8B8A8_UNORM;

Image& multisampled(Kit& kit, const char* name, VkFormat format) {
  return kit.target(
      name,
      {.format = format, .samples = VK_SAMPLE_COUNT_4_BIT, .layout = VK_IMAGE_LAYOUT_UNDEFINED});
}

struct Samples {
  explicit Samples(Kit& kit)
      : kit(kit),
        colour(multisampled(kit, "colour", kColours)),
        depth(multisampled(kit, "depth", VK_FORMAT_D32_SFLOAT)) {}

  // With no render pass, for dynamic rendering.
  void draw(const Commands& list, VkRenderPass pass, VkRect2D rect, VkSampleMask mask,
            const Arguments& arguments) const {
    DrawState state(kit, tint_frag, pass);
    state.format = kColours;
    state.rendering.depthAttachmentFormat = depth.desc.format;
    state.samples.rasterizationSamples = VK_SAMPLE_COUNT_4_BIT;
    state.samples.pSampleMask = &mask;
    list.draw(kit.pipeline(state.info), rect, arguments);
    colour.paint(rect, arguments.value, {}, mask);
    depth.paint(rect, std::bit_cast<uint32_t>(arguments.depth), {}, mask);
  }

  void expect_targets() const {
    colour.expect("target");
    depth.expect("target");
  }

  Kit& kit;
  Image &colour, &depth;
};

void model_resolve(Image& from, Image& to, const char* kind) {
  std::copy_n(from.at().begin(), kTexels, to.at().begin());
  to.expect(kind);
}

SCENE(samples_from_before_the_capture) {
  Kit kit;
  const Samples samples(kit);
  const Pass first = make_pass(kit, {{.image = &samples.colour, .load = kNotLoaded},
                                     {.image = &samples.depth, .load = kNotLoaded}});
  const Pass again = make_pass(kit, {{.image = &samples.colour}, {.image = &samples.depth}});
  Commands& before = kit.commands();
  before.begin(first);
  for (uint32_t sample = 0; sample < 4; ++sample)
    samples.draw(before, first.handle, kWhole, 1 << sample,
                 {.value = 0x10203040 + sample, .depth = 0.125F * static_cast<float>(sample + 1)});
  samples.draw(before, first.handle, kLeft, 0b0110, {.value = 0xff00ff00, .depth = 0.75F});
  vkCmdEndRenderPass(before);
  kit.run(before);
  Kit::begin();
  Commands& list = kit.commands();
  list.begin(again);
  samples.draw(list, again.handle, kTop, 0b1010, {.value = 0x01020304, .depth = 0.875F});
  vkCmdEndRenderPass(list);
  samples.expect_targets();
  kit.run(list);
  kit.end();
  expect_passes({1});
}

SCENE(resolves) {
  Kit kit;
  const Samples samples(kit);
  Image& by_pass = kit.target("by pass", {.format = kColours});
  Image& by_command = kit.target("by command", {.format = kColours, .layout = kCopyTo});
  Image& by_command2 = kit.target("by command 2", {.format = kColours, .layout = kCopyTo});
  const Pass pass =
      make_pass(kit,
                {{.image = &samples.colour, .load = kClear, .final_layout = kCopyFrom},
                 {.image = &samples.depth, .load = kClear, .clear = depth_of(0)},
                 {.image = &by_pass, .load = kNotLoaded}},
                {{.targets = {0, 1}, .resolves = {2}}});
  Kit::begin();
  Commands& list = kit.commands();
  list.begin(pass);
  samples.draw(list, pass.handle, kTop, 0b1111, {.value = 0xff00ff00, .depth = 0.5F});
  vkCmdEndRenderPass(list);
  samples.expect_targets();
  model_resolve(samples.colour, by_pass, "target");
  const VkImageResolve region{.srcSubresource = by_pass.layers(),
                              .dstSubresource = by_pass.layers(),
                              .extent = by_pass.extent(0)};
  vkCmdResolveImage(list, samples.colour, kCopyFrom, by_command, kCopyTo, 1, &region);
  model_resolve(samples.colour, by_command, "transfer");
  const VkImageResolve2 region2{.sType = VK_STRUCTURE_TYPE_IMAGE_RESOLVE_2,
                                .srcSubresource = region.srcSubresource,
                                .dstSubresource = region.dstSubresource,
                                .extent = region.extent};
  const VkResolveImageInfo2 info{.sType = VK_STRUCTURE_TYPE_RESOLVE_IMAGE_INFO_2,
                                 .srcImage = samples.colour,
                                 .srcImageLayout = kCopyFrom,
                                 .dstImage = by_command2,
                                 .dstImageLayout = kCopyTo,
                                 .regionCount = 1,
                                 .pRegions = &region2};
  vkCmdResolveImage2(list, &info);
  model_resolve(samples.colour, by_command2, "transfer");
  kit.run(list);
  kit.end();
  expect_passes({1});
}

// The samples themselves are not stored, as is usual.
SCENE(resolves_of_dynamic_rendering) {
  Kit kit({.features13 = {.dynamicRendering = VK_TRUE}});
  const Samples samples(kit);
  Image& colour = kit.target("resolved colour", {.format = kColours});
  Image& depth = kit.target("resolved depth", {.format = VK_FORMAT_D32_SFLOAT});
  Kit::begin();
  Commands& list = kit.commands();
  const auto resolving = [&](Image& from, const Image& to, VkResolveModeFlagBits mode) {
    list.move(from, from.target_layout());
    return VkRenderingAttachmentInfo{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                     .imageView = from.view,
                                     .imageLayout = from.target_layout(),
                                     .resolveMode = mode,
                                     .resolveImageView = to.view,
                                     .resolveImageLayout = to.target_layout(),
                                     .loadOp = kClear,
                                     .storeOp = kNotStored};
  };
  const VkRenderingAttachmentInfo averaged =
      resolving(samples.colour, colour, VK_RESOLVE_MODE_AVERAGE_BIT);
  const VkRenderingAttachmentInfo first_sample =
      resolving(samples.depth, depth, VK_RESOLVE_MODE_SAMPLE_ZERO_BIT);
  const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                             .renderArea = kWhole,
                             .layerCount = 1,
                             .colorAttachmentCount = 1,
                             .pColorAttachments = &averaged,
                             .pDepthAttachment = &first_sample};
  vkCmdBeginRendering(list, &info);
  samples.draw(list, VK_NULL_HANDLE, kLeft, 0b1111, {.value = 0xffff0000, .depth = 0.5F});
  samples.draw(list, VK_NULL_HANDLE, kLeft, 0b1100, {.value = 0xffff0000, .depth = 0.25F});
  vkCmdEndRendering(list);
  samples.expect_targets();
  model_resolve(samples.colour, colour, "target");
  model_resolve(samples.depth, depth, "target");
  samples.colour.parts.clear();
  samples.depth.parts.clear();
  kit.run(list);
  kit.end();
  expect_passes({2});
}

}  // namespace
}  // namespace scenes

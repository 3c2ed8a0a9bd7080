// Render pass objects, and what they leave in their attachments.
#include <bit>

#include "kit/kit.h"
#include "spirv/fetch.frag.h"
#include "spirv/input.frag.h"
#include "spirv/paint.frag.h"
#include "spirv/pair.frag.h"
#include "spirv/store.frag.h"

namespace scenes {
namespace {

constexpr VkImageUsageFlags kInputUsage = VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;

// Draws with input.frag over all of `to`.
void draw_from_input(Kit& kit, const Commands& list, const Pass& pass, uint32_t subpass,
                     Image& from, Image& to, uint32_t value) {
  DrawState state(kit, input_frag, pass.handle);
  state.info.subpass = subpass;
  list.bind(kGraphics, kit.set({viewed(kInput, from, kRead)}), kit.usual);
  list.draw(kit.pipeline(state.info), kWhole, {.value = value});
  to.at() = from.at();
  for (uint32_t& word : to.at()) word += value;
}

SCENE(subpasses) {
  Kit kit({.version = VK_API_VERSION_1_0});
  Image& first = kit.target("first", {.usage = kCopied | kInputUsage});
  Image& kept = kit.target("kept", {.usage = kCopied | kInputUsage});
  Image& second = kit.target("second");
  Image& third = kit.target("third");
  const Pass pass = make_pass(kit,
                              {{.image = &first},
                               {.image = &kept, .load = kClear, .clear = colour_of(9)},
                               {.image = &second},
                               {.image = &third, .final_layout = kRead}},
                              {{.targets = {0, 1}},
                               {.targets = {2}, .inputs = {0}, .preserved = {1}},
                               {.targets = {3}, .inputs = {1}, .preserved = {0, 2}}});
  DrawState pair(kit, pair_frag, pass.handle);
  pair.blend.attachmentCount = 2;
  const VkPipeline both = kit.pipeline(pair.info);
  Kit::begin();
  Commands& list = kit.commands();
  list.begin(pass);
  kept.fill(9);
  for (const auto& [rect, value] : {std::pair{kLeft, 1U}, {kTop, 2U}}) {
    list.draw(both, rect, {.value = value, .index = value + 10});
    first.paint(rect, value);
    kept.paint(rect, value + 10);
  }
  vkCmdNextSubpass(list, VK_SUBPASS_CONTENTS_INLINE);
  draw_from_input(kit, list, pass, 1, first, second, 100);
  vkCmdNextSubpass(list, VK_SUBPASS_CONTENTS_INLINE);
  draw_from_input(kit, list, pass, 2, kept, third, 200);
  vkCmdEndRenderPass(list);
  for (Image* each : {&first, &kept, &second, &third}) each->expect("target");
  kit.run(list);
  kit.end();
  expect_passes({2, 1, 1});
}

// The framebuffer repeats the images' usage, so a tool that adds to one must add to the other.
SCENE(imageless_framebuffer) {
  Kit kit({.features12 = {.imagelessFramebuffer = VK_TRUE}});
  Image& a = kit.target("a");
  Image& b = kit.target("b");
  const VkAttachmentDescription2 attachment{.sType = VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_2,
                                            .format = a.desc.format,
                                            .samples = a.desc.samples,
                                            .initialLayout = kTarget,
                                            .finalLayout = kTarget};
  const VkAttachmentReference2 colour{.sType = VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2,
                                      .layout = kTarget};
  const VkSubpassDescription2 subpass{.sType = VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_2,
                                      .colorAttachmentCount = 1,
                                      .pColorAttachments = &colour};
  const VkRenderPass pass = kit.make(vkCreateRenderPass2, vkDestroyRenderPass,
                                     {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2,
                                      .attachmentCount = 1,
                                      .pAttachments = &attachment,
                                      .subpassCount = 1,
                                      .pSubpasses = &subpass});
  const VkFramebufferAttachmentImageInfo like{
      .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENT_IMAGE_INFO,
      .usage = a.desc.usage,
      .width = kSide,
      .height = kSide,
      .layerCount = 1,
      .viewFormatCount = 1,
      .pViewFormats = &a.desc.format};
  const VkFramebufferAttachmentsCreateInfo images{
      .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENTS_CREATE_INFO,
      .attachmentImageInfoCount = 1,
      .pAttachmentImageInfos = &like};
  const VkFramebuffer framebuffer = kit.make(vkCreateFramebuffer, vkDestroyFramebuffer,
                                             {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                              .pNext = &images,
                                              .flags = VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT,
                                              .renderPass = pass,
                                              .attachmentCount = 1,
                                              .width = kSide,
                                              .height = kSide,
                                              .layers = 1});
  const VkPipeline paint = kit.graphics(paint_frag, pass);
  Kit::begin();
  Commands& list = kit.commands();
  uint32_t value = 0;
  for (const auto& [image, rect] : {std::pair{&a, kLeft}, {&b, kTop}, {&a, kMiddle}}) {
    const VkRenderPassAttachmentBeginInfo views{
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO,
        .attachmentCount = 1,
        .pAttachments = &image->view};
    const VkRenderPassBeginInfo begin{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                      .pNext = &views,
                                      .renderPass = pass,
                                      .framebuffer = framebuffer,
                                      .renderArea = kWhole};
    const VkSubpassBeginInfo first{.sType = VK_STRUCTURE_TYPE_SUBPASS_BEGIN_INFO};
    const VkSubpassEndInfo last{.sType = VK_STRUCTURE_TYPE_SUBPASS_END_INFO};
    vkCmdBeginRenderPass2(list, &begin, &first);
    list.draw(paint, rect, {.value = ++value});
    vkCmdEndRenderPass2(list, &last);
    list.barrier();
    image->paint(rect, value);
    image->expect("target");
  }
  kit.run(list);
  kit.end();
  expect_passes({1, 1, 1});
}

// Neither `transient` nor `depth` may be copied by the program, or holds anything after the pass.
SCENE(attachments_that_are_not_stored) {
  Kit kit;
  Image& transient =
      kit.target("transient", {.usage = VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT | kInputUsage,
                               .layout = VK_IMAGE_LAYOUT_UNDEFINED});
  Image& depth = kit.target(
      "depth", {.format = VK_FORMAT_D32_SFLOAT, .usage = 0, .layout = VK_IMAGE_LAYOUT_UNDEFINED});
  Image& result = kit.target("result");
  const Pass pass =
      make_pass(kit,
                {{.image = &transient, .load = kNotLoaded, .store = kNotStored},
                 {.image = &depth, .load = kClear, .store = kNotStored, .clear = depth_of(1)},
                 {.image = &result, .load = kNotLoaded}},
                {{.targets = {0, 1}}, {.targets = {2}, .inputs = {0}}});
  const VkPipeline paint = kit.graphics(paint_frag, pass.handle);
  Kit::begin();
  Commands& list = kit.commands();
  list.begin(pass);
  for (const auto& [rect, at] : {std::pair{kWhole, 0.5F}, {kMiddle, 0.25F}}) {
    list.draw(paint, rect, {.value = rect.extent.width, .depth = at});
    transient.paint(rect, rect.extent.width);
    depth.paint(rect, std::bit_cast<uint32_t>(at));
  }
  vkCmdNextSubpass(list, VK_SUBPASS_CONTENTS_INLINE);
  draw_from_input(kit, list, pass, 1, transient, result, 100);
  vkCmdEndRenderPass(list);
  for (Image* each : {&transient, &depth, &result}) each->expect("target");
  transient.parts.clear();
  depth.parts.clear();
  kit.run(list);
  kit.end();
  expect_passes({2, 1});
}

// The target has no transfer usage, so the tool must have added it before the capture began.
SCENE(target_that_cannot_be_copied) {
  Kit kit;
  Image& drawn = kit.target(
      "drawn", {.usage = VK_IMAGE_USAGE_SAMPLED_BIT, .layout = VK_IMAGE_LAYOUT_UNDEFINED});
  Image& result = kit.target("result");
  const Pass clearing = make_pass(kit, {{.image = &drawn, .load = kClear, .clear = colour_of(7)}});
  const Pass loading = make_pass(kit, {{.image = &drawn, .final_layout = kRead}});
  const Pass reading = make_pass(kit, {{.image = &result}});
  const VkPipeline paint = kit.graphics(paint_frag, clearing.handle);
  Commands& before = kit.commands();
  before.begin(clearing);
  before.draw(paint, kLeft, {.value = 1});
  vkCmdEndRenderPass(before);
  drawn.fill(7);
  drawn.paint(kLeft, 1);
  kit.run(before);
  Kit::begin();
  Commands& list = kit.commands();
  list.begin(loading);
  list.draw(paint, kTop, {.value = 2});
  const VkClearAttachment cleared{.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT,
                                  .clearValue = colour_of(3)};
  const VkClearRect rect{.rect = kMiddle, .layerCount = 1};
  vkCmdClearAttachments(list, 1, &cleared, 1, &rect);
  vkCmdEndRenderPass(list);
  drawn.paint(kTop, 2);
  drawn.paint(kMiddle, 3);
  drawn.expect("target");
  list.begin(reading);
  list.bind(kGraphics, kit.set({kit.sampled(drawn)}), kit.usual);
  list.draw(kit.graphics(fetch_frag, reading.handle), kWhole, {});
  vkCmdEndRenderPass(list);
  result.at() = drawn.at();
  result.expect("target");
  drawn.parts.clear();
  kit.run(list);
  kit.end();
  expect_passes({1, 1});
}

SCENE(target_in_a_mip_and_slice) {
  Kit kit;
  Image& atlas = kit.target("atlas", {.extent = {2 * kSide, 2 * kSide, 1}, .mips = 2, .slices = 3});
  const Part part{.mip = 1, .slice = 2};
  const VkImageView view = kit.view(atlas, VK_IMAGE_VIEW_TYPE_2D,
                                    {.aspectMask = atlas.aspects(),
                                     .baseMipLevel = part.mip,
                                     .levelCount = 1,
                                     .baseArrayLayer = part.slice,
                                     .layerCount = 1});
  const Pass pass = make_pass(kit, {{.image = &atlas, .view = view}});
  Kit::begin();
  Commands& list = kit.commands();
  list.begin(pass);
  list.draw(kit.graphics(paint_frag, pass.handle), kMiddle, {.value = 5});
  vkCmdEndRenderPass(list);
  atlas.paint(kMiddle, 5, part);
  atlas.expect("target", part);
  kit.run(list);
  kit.end();
  expect_passes({1});
}

SCENE(outputs_of_draws) {
  Kit kit({.features = {.fragmentStoresAndAtomics = VK_TRUE}});
  Image& colour = kit.target("colour");
  Image& stored =
      kit.image("stored", {.usage = kCopied | VK_IMAGE_USAGE_STORAGE_BIT, .layout = kGeneral});
  Buffer& words = kit.buffer("words", {.words = stored.at()});
  const Pass pass = make_pass(kit, {{.image = &colour}});
  Kit::begin();
  Commands& list = kit.commands();
  list.begin(pass);
  list.bind(kGraphics, kit.set({whole(kWords, words), viewed(kStorageImage, stored, kGeneral)}),
            kit.usual);
  list.draw(kit.graphics(store_frag, pass.handle), kMiddle, {.value = 4});
  list.draw(kit.graphics(paint_frag, pass.handle), kTop, {.value = 5});
  vkCmdEndRenderPass(list);
  for (Image* each : {&colour, &stored}) each->paint(kMiddle, 4);
  colour.paint(kTop, 5);
  words.model(stored.at());
  colour.expect("target");
  stored.expect("output");
  words.expect("output");
  kit.run(list);
  kit.end();
  expect_passes({2});
}

}  // namespace
}  // namespace scenes

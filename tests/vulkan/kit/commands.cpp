#include "kit/commands.h"

#include "kit/kit.h"
#include "spirv/add.comp.h"
#include "spirv/sample.comp.h"

namespace scenes {

void Commands::barrier() const {
  const VkMemoryBarrier all{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                            .srcAccessMask = kAnyAccess,
                            .dstAccessMask = kAnyAccess | VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(handle, kAllStages, kAllStages | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all, 0,
                       nullptr, 0, nullptr);
}

void Commands::move(Image& image, VkImageLayout to) const {
  for (uint32_t mip = 0; mip < image.desc.mips; ++mip) move(image, to, mip);
}

void Commands::move(Image& image, VkImageLayout to, uint32_t mip) const {
  const VkImageMemoryBarrier change{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = kAnyAccess,
                                    .dstAccessMask = kAnyAccess,
                                    .oldLayout = image.layouts[mip],
                                    .newLayout = to,
                                    .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .image = image,
                                    .subresourceRange = {.aspectMask = image.aspects(),
                                                         .baseMipLevel = mip,
                                                         .levelCount = 1,
                                                         .layerCount = image.desc.slices}};
  vkCmdPipelineBarrier(handle, kAllStages, kAllStages, 0, 0, nullptr, 0, nullptr, 1, &change);
  image.layouts[mip] = to;
}

void Commands::push(const Arguments& arguments) const {
  vkCmdPushConstants(handle, kit->usual.pipeline, kUsedStages, 0, sizeof arguments, &arguments);
}

void Commands::bind(VkPipelineBindPoint point, VkDescriptorSet set, const Layout& layout,
                    const Words& offsets) const {
  vkCmdBindDescriptorSets(handle, point, layout.pipeline, 0, 1, &set, count_of(offsets),
                          offsets.data());
}

void Commands::label(const char* name) const {
  const VkDebugUtilsLabelEXT label{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                   .pLabelName = name};
  EXTENSION(*kit, vkCmdBeginDebugUtilsLabelEXT)(handle, &label);
}

void Commands::end_label() const { EXTENSION(*kit, vkCmdEndDebugUtilsLabelEXT)(handle); }

void Commands::dispatch(const Arguments& arguments, uint32_t x, uint32_t y, uint32_t z) const {
  push(arguments);
  vkCmdDispatch(handle, x, y, z);
  barrier();
}

void Commands::use(Shader compute, VkDescriptorSet set) const {
  vkCmdBindPipeline(handle, kCompute, kit->compute(compute));
  bind(kCompute, set, kit->usual);
}

void Commands::add(Buffer& words, const Buffer& source, uint32_t value) const {
  use(add_comp, kit->set({whole(kWords, words), whole(kSource, source)}));
  dispatch({.value = value});
  model_add(words, source.words, value);
}

void Commands::copy(Buffer& to, const Buffer& from, uint32_t first, uint32_t from_first,
                    uint32_t count) const {
  const VkBufferCopy region{
      .srcOffset = from_first * 4UL, .dstOffset = first * 4UL, .size = count * 4UL};
  vkCmdCopyBuffer(handle, from, to, 1, &region);
  barrier();
  to.model(from.range(from_first, count), first);
  to.expect("transfer", first, count);
}

void Commands::sample(Buffer& words, Image& image) const {
  use(sample_comp, kit->set({whole(kWords, words), kit->sampled(image)}));
  dispatch({}, 1, 4);
  words.model(image.at());
  words.expect("output");
}

void Commands::begin(const Pass& pass, VkSubpassContents contents) const {
  std::vector<VkClearValue> clears;
  for (const Attachment& each : pass.attachments) {
    Image& image = *each.image;
    if (each.load == VK_ATTACHMENT_LOAD_OP_LOAD && image.layouts[0] != image.target_layout())
      move(image, image.target_layout());
    image.layouts.assign(image.desc.mips, each.final_layout);
    clears.push_back(each.clear);
  }
  const VkRenderPassBeginInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = pass.handle,
                                   .framebuffer = pass.framebuffer,
                                   .renderArea = kWhole,
                                   .clearValueCount = count_of(clears),
                                   .pClearValues = clears.data()};
  vkCmdBeginRenderPass(handle, &info, contents);
}

void Commands::set_up(VkPipeline pipeline, VkRect2D scissor) const {
  vkCmdBindPipeline(handle, kGraphics, pipeline);
  vkCmdSetViewport(handle, 0, 1, &kViewport);
  vkCmdSetScissor(handle, 0, 1, &scissor);
}

void Commands::draw(VkPipeline pipeline, VkRect2D scissor, const Arguments& arguments) const {
  set_up(pipeline, scissor);
  push(arguments);
  vkCmdDraw(handle, 3, 1, 0, 0);
}

void Commands::bind_vertices(const Buffer& corners, const Buffer& values) const {
  const VkBuffer buffers[] = {corners, values};
  const VkDeviceSize offsets[2]{};
  vkCmdBindVertexBuffers(handle, 0, 2, buffers, offsets);
}

void Commands::close() {
  if (!closed) ok(vkEndCommandBuffer(handle));
  closed = true;
}

}  // namespace scenes

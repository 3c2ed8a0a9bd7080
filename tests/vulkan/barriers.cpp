// Barriers and events that are as narrow as can be, and the layouts of images.
#include <algorithm>

#include "kit/kit.h"
#include "spirv/add.comp.h"
#include "spirv/atomic.comp.h"

namespace scenes {
namespace {

constexpr VkPipelineStageFlags kComputing = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
constexpr VkPipelineStageFlags kCopying = VK_PIPELINE_STAGE_TRANSFER_BIT;

VkEvent make_event(Kit& kit) {
  return kit.make(vkCreateEvent, vkDestroyEvent, {.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO});
}

// Three steps that each need the one before, and have no barrier of their own.
struct Chain {
  explicit Chain(Kit& kit)
      : words(kit.buffer("words", {.words = series(1)})),
        source(kit.buffer("source", {.words = series(100)})),
        image(kit.image("image", {.layout = kCopyTo})),
        texels(kit.buffer("texels", {.words = Words(kTexels)})),
        set(kit.set({whole(kWords, words), whole(kSource, source)})) {}

  void compute_words(const Commands& list) const {
    list.use(add_comp, set);
    list.push({.value = 1});
    vkCmdDispatch(list, 1, 1, 1);
    model_add(words, source.words, 1);
  }

  void copy_to_image(const Commands& list) const {
    const VkBufferImageCopy row{.imageSubresource = image.layers(), .imageExtent = {kSide, 1, 1}};
    vkCmdCopyBufferToImage(list, words, image, kCopyTo, 1, &row);
    std::ranges::copy(words.words, image.at().begin());
    image.expect("transfer");
  }

  void sample_image(const Commands& list) const {
    image.layouts = {kRead};
    list.sample(texels, image);
  }

  Buffer &words, &source;
  Image& image;
  Buffer& texels;
  VkDescriptorSet set;
};

SCENE(barriers_and_events) {
  Kit kit({.version = VK_API_VERSION_1_0});
  const Chain chain(kit);
  const VkEvent by_host = make_event(kit), by_queue = make_event(kit);
  ok(vkSetEvent(kit.device, by_host));
  Kit::begin();
  Commands& list = kit.commands();
  vkCmdWaitEvents(list, 1, &by_host, VK_PIPELINE_STAGE_HOST_BIT, kComputing, 0, nullptr, 0, nullptr,
                  0, nullptr);
  chain.compute_words(list);
  const VkBufferMemoryBarrier written{.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                      .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                                      .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT,
                                      .buffer = chain.words,
                                      .size = VK_WHOLE_SIZE};
  vkCmdPipelineBarrier(list, kComputing, kCopying, 0, 0, nullptr, 1, &written, 0, nullptr);
  chain.copy_to_image(list);
  vkCmdSetEvent(list, by_queue, kCopying);
  const VkImageMemoryBarrier copied{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                    .dstAccessMask = VK_ACCESS_SHADER_READ_BIT,
                                    .oldLayout = kCopyTo,
                                    .newLayout = kRead,
                                    .image = chain.image,
                                    .subresourceRange = chain.image.all()};
  vkCmdWaitEvents(list, 1, &by_queue, kCopying, kComputing, 0, nullptr, 0, nullptr, 1, &copied);
  chain.sample_image(list);
  vkCmdResetEvent(list, by_host, kAllStages);
  kit.run(list);
  require(vkGetEventStatus(kit.device, by_queue) == VK_EVENT_SET);
  require(vkGetEventStatus(kit.device, by_host) == VK_EVENT_RESET);
  kit.end();
}

SCENE(synchronization2) {
  Kit kit({.features13 = {.synchronization2 = VK_TRUE}});
  const Chain chain(kit);
  const VkEvent event = make_event(kit);
  Kit::begin();
  Commands& list = kit.commands();
  chain.compute_words(list);
  const VkBufferMemoryBarrier2 written{.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER_2,
                                       .srcStageMask = VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT,
                                       .srcAccessMask = VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT,
                                       .dstStageMask = VK_PIPELINE_STAGE_2_COPY_BIT,
                                       .dstAccessMask = VK_ACCESS_2_TRANSFER_READ_BIT,
                                       .buffer = chain.words,
                                       .size = VK_WHOLE_SIZE};
  const VkDependencyInfo first{.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                               .bufferMemoryBarrierCount = 1,
                               .pBufferMemoryBarriers = &written};
  vkCmdPipelineBarrier2(list, &first);
  chain.copy_to_image(list);
  const VkImageMemoryBarrier2 copied{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                                     .srcStageMask = VK_PIPELINE_STAGE_2_COPY_BIT,
                                     .srcAccessMask = VK_ACCESS_2_TRANSFER_WRITE_BIT,
                                     .dstStageMask = VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT,
                                     .dstAccessMask = VK_ACCESS_2_SHADER_SAMPLED_READ_BIT,
                                     .oldLayout = kCopyTo,
                                     .newLayout = kRead,
                                     .image = chain.image,
                                     .subresourceRange = chain.image.all()};
  const VkDependencyInfo second{.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                .imageMemoryBarrierCount = 1,
                                .pImageMemoryBarriers = &copied};
  vkCmdSetEvent2(list, event, &second);
  vkCmdWaitEvents2(list, 1, &event, &second);
  chain.sample_image(list);
  vkCmdResetEvent2(list, event, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT);
  list.close();
  Commands& later = kit.commands();
  later.add(chain.words, chain.source, 2);
  later.close();

  // Two batches in one call, with a semaphore between them.
  const VkSemaphoreSubmitInfo between{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
                                      .semaphore = kit.semaphore(),
                                      .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
  const VkCommandBufferSubmitInfo buffers[] = {
      {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, .commandBuffer = list},
      {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, .commandBuffer = later}};
  const VkSubmitInfo2 batches[] = {{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                                    .commandBufferInfoCount = 1,
                                    .pCommandBufferInfos = &buffers[0],
                                    .signalSemaphoreInfoCount = 1,
                                    .pSignalSemaphoreInfos = &between},
                                   {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                                    .waitSemaphoreInfoCount = 1,
                                    .pWaitSemaphoreInfos = &between,
                                    .commandBufferInfoCount = 1,
                                    .pCommandBufferInfos = &buffers[1]}};
  ok(vkQueueSubmit2(kit.queue.handle, count_of(batches), batches, VK_NULL_HANDLE));
  kit.end();
}

void copy_corner(const Commands& list, Image& image, uint32_t from, uint32_t to) {
  const VkImageCopy region{.srcSubresource = image.layers({.mip = from}),
                           .dstSubresource = image.layers({.mip = to}),
                           .extent = {2, 1, 1}};
  vkCmdCopyImage(list, image, image.layouts[from], image, image.layouts[to], 1, &region);
  list.barrier();
  std::copy_n(image.at({.mip = from}).begin(), 2, image.at({.mip = to}).begin());
  image.expect("transfer", {.mip = to});
}

SCENE(layouts) {
  Kit kit;
  Image& mips = kit.image("mips", {.mips = 4});
  Image& general = kit.image(
      "general", {.usage = kCopied | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT,
                  .layout = kGeneral});
  Image& fresh = kit.image("fresh", {.layout = VK_IMAGE_LAYOUT_UNDEFINED});
  Image& dropped = kit.image("dropped");
  Buffer& texels = kit.buffer("texels", {.words = Words(kTexels)});
  Commands& before = kit.commands();
  before.move(mips, kCopyFrom, 0);
  before.move(mips, kCopyTo, 1);
  before.move(mips, kGeneral, 2);
  kit.run(before);
  Kit::begin();
  Commands& list = kit.commands();
  copy_corner(list, mips, 0, 1);
  list.move(mips, kCopyTo, 3);
  copy_corner(list, mips, 2, 3);
  copy_corner(list, mips, 0, 2);

  list.use(atomic_comp, kit.set({viewed(kStorageImage, general, kGeneral)}));
  list.dispatch({.value = 3}, 1, 4, 4);
  model_atomic(general, 3);
  list.sample(texels, general);

  dropped.layouts = {VK_IMAGE_LAYOUT_UNDEFINED};
  for (const auto& [image, value] : {std::pair{&fresh, 5U}, {&dropped, 6U}}) {
    const VkClearColorValue colour = colour_of(value).color;
    const VkImageSubresourceRange all = image->all();
    list.move(*image, kCopyTo);
    vkCmdClearColorImage(list, *image, kCopyTo, &colour, 1, &all);
    image->fill(value);
    image->expect("transfer");
  }
  kit.run(list);
  kit.end();
}

}  // namespace
}  // namespace scenes

// Work on several queues, or on one where the device has no more, and the semaphores between.
#include "kit/kit.h"

namespace scenes {
namespace {

// The release, and the acquisition that matches it.
void hand_over(const Buffer& buffer, const Commands& from, const Commands& to) {
  const VkBufferMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                      .srcAccessMask = kAnyAccess,
                                      .dstAccessMask = kAnyAccess,
                                      .srcQueueFamilyIndex = from.queue.family,
                                      .dstQueueFamilyIndex = to.queue.family,
                                      .buffer = buffer,
                                      .size = VK_WHOLE_SIZE};
  for (const Commands* each : {&from, &to})
    vkCmdPipelineBarrier(*each, kAllStages, kAllStages, 0, 0, nullptr, 1, &barrier, 0, nullptr);
}

void wait_on_host(const Kit& kit, VkSemaphore timeline, uint64_t value) {
  const VkSemaphoreWaitInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                 .semaphoreCount = 1,
                                 .pSemaphores = &timeline,
                                 .pValues = &value};
  ok(vkWaitSemaphores(kit.device, &info, UINT64_MAX));
}

// The first semaphore is signalled before the capture.
SCENE(binary_semaphores) {
  Kit kit({.more_queues = true});
  Buffer& words = kit.buffer("words", {.words = series(1)});
  Buffer& source = kit.buffer("source", {.words = series(100), .concurrent = true});
  const VkSemaphore started = kit.semaphore(), added = kit.semaphore(), copied = kit.semaphore();
  Commands& before = kit.commands();
  Commands& adding = kit.commands(kit.compute_queue);
  before.add(words, source, 1);
  hand_over(words, before, adding);
  kit.run(before, {.signal = started});
  Kit::begin();
  Commands& copying = kit.commands(kit.transfer_queue);
  Commands& last = kit.commands();
  adding.add(words, source, 2);
  hand_over(words, adding, copying);
  copying.copy(source, words, 0, 8, 8);
  hand_over(words, copying, last);
  last.add(words, source, 3);
  Kit::submit({&adding}, {.wait = started, .signal = added});
  Kit::submit({&copying}, {.wait = added, .signal = copied});
  Kit::submit({&last}, {.wait = copied});
  kit.end();
}

// On two queues, the later work is submitted first.
SCENE(timeline_semaphores) {
  Kit kit({.features12 = {.timelineSemaphore = VK_TRUE}, .more_queues = true});
  Buffer& words = kit.buffer("words", {.concurrent = true});
  const Buffer& source = kit.buffer("source", {.words = series(100), .concurrent = true});
  const VkSemaphore timeline = kit.semaphore(VK_SEMAPHORE_TYPE_TIMELINE);
  Commands& before = kit.commands();
  before.add(words, source, 1);
  kit.run(before, {.signal = timeline, .signal_value = 5});
  Kit::begin();
  Commands& earlier = kit.commands(kit.compute_queue);
  Commands& later = kit.commands();
  earlier.add(words, source, 2);
  later.add(words, source, 3);
  const bool apart = kit.compute_queue.handle != kit.queue.handle;
  const Waits last{.wait = timeline, .signal = timeline, .wait_value = 6, .signal_value = 9};
  if (apart) Kit::submit({&later}, last);
  Kit::submit({&earlier},
              {.wait = timeline, .signal = timeline, .wait_value = 4, .signal_value = 7});
  if (!apart) Kit::submit({&later}, last);
  wait_on_host(kit, timeline, 9);
  kit.end();
}

// The bytes that count are those at the signal, not at the submission.
SCENE(wait_before_the_hosts_signal) {
  Kit kit({.features12 = {.timelineSemaphore = VK_TRUE}});
  Buffer& words = kit.buffer("words", {.words = series(1)});
  Buffer& source = kit.buffer("source", {.mapped = true});
  const VkSemaphore timeline = kit.semaphore(VK_SEMAPHORE_TYPE_TIMELINE);
  Kit::begin();
  Commands& waiting = kit.commands();
  Commands& behind = kit.commands();
  source.model(series(500));
  waiting.add(words, source, 1);
  behind.add(words, source, 2);
  Kit::submit({&waiting}, {.wait = timeline, .wait_value = 1});
  Kit::submit({&behind}, {.signal = timeline, .signal_value = 2});
  source.write(series(500));
  const VkSemaphoreSignalInfo signal{
      .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, .semaphore = timeline, .value = 1};
  ok(vkSignalSemaphore(kit.device, &signal));
  wait_on_host(kit, timeline, 2);
  kit.end();
}

}  // namespace
}  // namespace scenes

// The calls that give a queue work, or wait for that.
#include "vulkan/intercept/hooks.h"
#include "vulkan/record/update_log.h"

namespace fp::vk::hook {
namespace {

LiveQueue& queue_of(VkQueue handle) { return *device_of(handle).queues.find(bits_of(handle)); }

// Of a VkSubmitInfo or a VkBindSparseInfo.
QueueWork work_with_semaphores(LiveQueue& queue, const auto& info,
                               const VkPipelineStageFlags* stages) {
  QueueWork work{.queue = &queue};
  const auto* const given = reinterpret_cast<const VkTimelineSemaphoreSubmitInfo*>(
      find_tagged(info.pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO));
  const VkTimelineSemaphoreSubmitInfo values = given ? *given : VkTimelineSemaphoreSubmitInfo{};
  const auto waited = items(values.pWaitSemaphoreValues, values.waitSemaphoreValueCount);
  const auto signalled = items(values.pSignalSemaphoreValues, values.signalSemaphoreValueCount);
  for (uint32_t i = 0; i < info.waitSemaphoreCount; ++i)
    work.add_semaphore(true, info.pWaitSemaphores[i], i < waited.size() ? waited[i] : 0,
                       stages ? stages[i] : 0);
  for (uint32_t i = 0; i < info.signalSemaphoreCount; ++i) {
    work.add_semaphore(false, info.pSignalSemaphores[i], i < signalled.size() ? signalled[i] : 0,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
  }
  return work;
}

QueueWork work_of(LiveQueue& queue, const VkBindSparseInfo& info) {
  return work_with_semaphores(queue, info, nullptr);
}

QueueWork work_of(LiveQueue& queue, const VkSubmitInfo& info) {
  QueueWork work = work_with_semaphores(queue, info, info.pWaitDstStageMask);
  for (const VkCommandBuffer each : items(info.pCommandBuffers, info.commandBufferCount))
    work.add_list(*live_lists.find(bits_of(each)));
  return work;
}

QueueWork work_of(LiveQueue& queue, const VkSubmitInfo2& info) {
  QueueWork work{.queue = &queue};
  for (const auto& each : items(info.pWaitSemaphoreInfos, info.waitSemaphoreInfoCount))
    work.add_semaphore(true, each.semaphore, each.value, each.stageMask);
  for (const auto& each : items(info.pSignalSemaphoreInfos, info.signalSemaphoreInfoCount))
    work.add_semaphore(false, each.semaphore, each.value, each.stageMask);
  for (const auto& each : items(info.pCommandBufferInfos, info.commandBufferInfoCount))
    work.add_list(*live_lists.find(bits_of(each.commandBuffer)));
  return work;
}

template <auto kSubmit, class Info>
VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue handle, uint32_t count, const Info* infos,
                                      VkFence fence) try {
  LiveQueue& queue = queue_of(handle);
  std::vector<QueueWork> batches;
  for (const Info& each : items(infos, count)) batches.push_back(work_of(queue, each));
  const auto pass_on = [&] {
    return (queue.device->gpu.functions.*kSubmit)(handle, count, infos, fence);
  };
  return std::is_same_v<Info, VkBindSparseInfo>
             ? session().pass(queue, std::move(batches), std::ref(pass_on))
             : session().submit(queue, std::move(batches), fence, std::ref(pass_on));
} catch (const std::bad_alloc&) {
  return VK_ERROR_OUT_OF_HOST_MEMORY;
}

VKAPI_ATTR VkResult VKAPI_CALL QueuePresentKHR(VkQueue handle, const VkPresentInfoKHR* info) try {
  LiveQueue& queue = queue_of(handle);
  update_log.nudge();
  std::vector<ObjectPtr> images(info->swapchainCount);
  for (size_t i = 0; i < images.size(); ++i) {
    const auto chain = queue.device->swap_chains.find(bits_of(info->pSwapchains[i]));
    if (chain && info->pImageIndices[i] < chain->images.size())
      images[i] = chain->images[info->pImageIndices[i]];
  }
  return session().present(
      queue, images, items(info->pWaitSemaphores, info->waitSemaphoreCount),
      [&] { return queue.device->gpu.functions.QueuePresentKHR(handle, info); });
} catch (const std::bad_alloc&) {
  return VK_ERROR_OUT_OF_HOST_MEMORY;
}

VkResult noting_loss(VkResult result) {
  if (result == VK_ERROR_DEVICE_LOST) session().look_for_loss();
  return result;
}

VKAPI_ATTR VkResult VKAPI_CALL QueueWaitIdle(VkQueue handle) {
  LiveQueue& queue = queue_of(handle);
  session().wait_for_held(&queue);
  const std::lock_guard lock(queue.mutex);
  return noting_loss(queue.device->gpu.functions.QueueWaitIdle(handle));
}

VKAPI_ATTR VkResult VKAPI_CALL DeviceWaitIdle(VkDevice handle) {
  session().wait_for_held(nullptr);
  return noting_loss(device_of(handle).gpu.functions.DeviceWaitIdle(handle));
}

template <auto kWait, class... Arguments>
VKAPI_ATTR VkResult VKAPI_CALL wait(VkDevice handle, Arguments... arguments) {
  return noting_loss((device_of(handle).gpu.functions.*kWait)(handle, arguments...));
}

VKAPI_ATTR VkResult VKAPI_CALL SignalSemaphore(VkDevice handle, const VkSemaphoreSignalInfo* info) {
  LiveDevice& device = device_of(handle);
  const VkResult result = device.gpu.functions.SignalSemaphore(handle, info);
  const ObjectPtr known = device.registry.find(VK_OBJECT_TYPE_SEMAPHORE, bits_of(info->semaphore));
  if (known && result >= 0) session().signalled(static_cast<LiveSemaphore&>(*known), info->value);
  return result;
}

template <auto kLabel, class Typed, class... Label>
VKAPI_ATTR void VKAPI_CALL label(VkQueue handle, Label... given) {
  LiveQueue& queue = queue_of(handle);
  const Typed call{given...};
  session().queue_call(queue, Typed::kId, &call);
  const std::lock_guard lock(queue.mutex);
  (queue.device->gpu.functions.*kLabel)(handle, given...);
}

}  // namespace

std::vector<Hook> queue_hooks() {
#define FP_LABEL_HOOK(name) FP_HOOK_AS(name, label<&Functions::name, call::name>)
  return {FP_HOOK_AS(QueueSubmit, submit<&Functions::QueueSubmit>),
          FP_HOOK_AS(QueueSubmit2, submit<&Functions::QueueSubmit2>),
          FP_HOOK_AS(QueueBindSparse, submit<&Functions::QueueBindSparse>),
          FP_HOOK(QueuePresentKHR),
          FP_HOOK(QueueWaitIdle),
          FP_HOOK(DeviceWaitIdle),
          FP_HOOK_AS(WaitForFences, wait<&Functions::WaitForFences>),
          FP_HOOK_AS(GetFenceStatus, wait<&Functions::GetFenceStatus>),
          FP_HOOK_AS(WaitSemaphores, wait<&Functions::WaitSemaphores>),
          FP_HOOK(SignalSemaphore),
          FP_LABEL_HOOK(QueueBeginDebugUtilsLabelEXT),
          FP_LABEL_HOOK(QueueEndDebugUtilsLabelEXT),
          FP_LABEL_HOOK(QueueInsertDebugUtilsLabelEXT)};
#undef FP_LABEL_HOOK
}

}  // namespace fp::vk::hook

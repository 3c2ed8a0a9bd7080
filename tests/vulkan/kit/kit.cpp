// The kit's pipelines and submissions, and the bounds of the capture.
#include "kit/kit.h"

#include <frameproof.h>

namespace scenes {

Kit::Kit(Needs needs) : Device(std::move(needs)) {
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  for (uint8_t slot = kWords; slot <= kWordTexels; ++slot)
    bindings.push_back(usual_binding(Slot{slot}));
  usual = layout(bindings);
  clamped_ = sampler(VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE);
}

void Kit::begin() {
  set_captured(true);
  frameproof_begin_capture();
}

void Kit::end() {
  ok(vkDeviceWaitIdle(device));
  frameproof_end_capture();
  set_captured(false);
  check();
}

VkPipelineShaderStageCreateInfo Kit::stage(VkShaderStageFlagBits stage, Shader shader) {
  const VkShaderModule module = make(vkCreateShaderModule, vkDestroyShaderModule,
                                     {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = shader.size_bytes(),
                                      .pCode = shader.data()});
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = stage,
          .module = module,
          .pName = "main"};
}

VkPipeline Kit::pipeline(const VkGraphicsPipelineCreateInfo& info) {
  VkPipeline made;
  ok(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &made));
  return own(made, vkDestroyPipeline);
}

VkPipeline Kit::graphics(Shader fragment, VkRenderPass pass) {
  return pipeline(DrawState(*this, fragment, pass).info);
}

VkPipeline Kit::compute(Shader shader, const Layout& layout, const Words& constants) {
  std::vector<VkSpecializationMapEntry> entries;
  for (uint32_t at = 0; at < constants.size(); at += 2)
    entries.push_back({.constantID = constants[at], .offset = (at + 1) * 4, .size = 4});
  const VkSpecializationInfo special{.mapEntryCount = count_of(entries),
                                     .pMapEntries = entries.data(),
                                     .dataSize = constants.size() * 4,
                                     .pData = constants.data()};
  VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                   .stage = stage(VK_SHADER_STAGE_COMPUTE_BIT, shader),
                                   .layout = layout.pipeline};
  if (!constants.empty()) info.stage.pSpecializationInfo = &special;
  VkPipeline made;
  ok(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &made));
  destroy(info.stage.module);
  return own(made, vkDestroyPipeline);
}

VkPipeline Kit::compute(Shader shader) {
  VkPipeline& made = computes_[shader.data()];
  if (!made) made = compute(shader, usual);
  return made;
}

Commands& Kit::commands(Queue on, VkCommandBufferUsageFlags flags,
                        const VkCommandBufferInheritanceInfo* secondary) {
  const VkCommandPool pool =
      make(vkCreateCommandPool, vkDestroyCommandPool,
           {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = on.family});
  const VkCommandBufferAllocateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = pool,
      .level = secondary ? VK_COMMAND_BUFFER_LEVEL_SECONDARY : VK_COMMAND_BUFFER_LEVEL_PRIMARY,
      .commandBufferCount = 1};
  VkCommandBuffer handle;
  ok(vkAllocateCommandBuffers(device, &info, &handle));
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                       .flags = flags,
                                       .pInheritanceInfo = secondary};
  ok(vkBeginCommandBuffer(handle, &begin));
  return commands_.emplace_back(Commands{.kit = this, .handle = handle, .pool = pool, .queue = on});
}

void Kit::submit(const std::vector<Commands*>& all, const Waits& waits, VkFence fence) {
  std::vector<VkCommandBuffer> handles;
  for (Commands* each : all) {
    each->close();
    handles.push_back(each->handle);
  }
  const uint32_t waited = waits.wait ? 1 : 0, signalled = waits.signal ? 1 : 0;
  const VkTimelineSemaphoreSubmitInfo values{
      .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
      .waitSemaphoreValueCount = waited,
      .pWaitSemaphoreValues = &waits.wait_value,
      .signalSemaphoreValueCount = signalled,
      .pSignalSemaphoreValues = &waits.signal_value};
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .pNext = waits.wait_value || waits.signal_value ? &values : nullptr,
                          .waitSemaphoreCount = waited,
                          .pWaitSemaphores = &waits.wait,
                          .pWaitDstStageMask = &kAllStages,
                          .commandBufferCount = count_of(handles),
                          .pCommandBuffers = handles.data(),
                          .signalSemaphoreCount = signalled,
                          .pSignalSemaphores = &waits.signal};
  ok(vkQueueSubmit(all[0]->queue.handle, 1, &info, fence));
}

void Kit::run(Commands& commands, const Waits& waits) {
  const VkFence fence =
      make(vkCreateFence, vkDestroyFence, {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
  submit({&commands}, waits, fence);
  ok(vkWaitForFences(device, 1, &fence, VK_TRUE, UINT64_MAX));
  destroy(fence);
}

}  // namespace scenes

// The objects that are only described: pipelines, layouts, render passes and the like.
#include "vulkan/intercept/hooks.h"
#include "vulkan/intercept/pipeline_info.h"

namespace fp::vk::hook {
namespace {

template <auto kCreate, VkObjectType kType, class Info, class Handle>
VKAPI_ATTR VkResult VKAPI_CALL create(VkDevice handle, const Info* info,
                                      const VkAllocationCallbacks* allocator, Handle* made) {
  LiveDevice& device = device_of(handle);
  const VkResult result = (device.gpu.functions.*kCreate)(handle, info, allocator, made);
  // A replay has no events, so those need no description.
  if (result >= 0)
    follow(device, kType, bits_of(*made), kType == VK_OBJECT_TYPE_EVENT ? nullptr : info);
  return result;
}

VKAPI_ATTR VkResult VKAPI_CALL CreateSemaphore(VkDevice handle, const VkSemaphoreCreateInfo* info,
                                               const VkAllocationCallbacks* allocator,
                                               VkSemaphore* made) {
  LiveDevice& device = device_of(handle);
  const VkResult result = device.gpu.functions.CreateSemaphore(handle, info, allocator, made);
  if (result < 0) return result;
  record::guarded([&] {
    const auto* const type = reinterpret_cast<const VkSemaphoreTypeCreateInfo*>(
        find_tagged(info->pNext, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO));
    const auto semaphore = std::make_shared<LiveSemaphore>();
    semaphore->is_timeline = type && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE;
    semaphore->promised = semaphore->is_timeline ? type->initialValue : 0;
    follow(device, VK_OBJECT_TYPE_SEMAPHORE, bits_of(*made), nullptr, semaphore);
  });
  return result;
}

// Some may have been made even if the call fails.
VKAPI_ATTR VkResult VKAPI_CALL CreateGraphicsPipelines(VkDevice handle, VkPipelineCache cache,
                                                       uint32_t count,
                                                       const VkGraphicsPipelineCreateInfo* infos,
                                                       const VkAllocationCallbacks* allocator,
                                                       VkPipeline* made) {
  LiveDevice& device = device_of(handle);
  const VkResult result =
      device.gpu.functions.CreateGraphicsPipelines(handle, cache, count, infos, allocator, made);
  for (uint32_t i = 0; i < count; ++i) {
    if (!made[i]) continue;
    record::guarded([&] {
      ChainEdit edit;
      const VkGraphicsPipelineCreateInfo info = without_ignored(infos[i], device.registry, edit);
      follow(device, VK_OBJECT_TYPE_PIPELINE, bits_of(made[i]), &info);
    });
  }
  return result;
}

VKAPI_ATTR VkResult VKAPI_CALL CreateComputePipelines(VkDevice handle, VkPipelineCache cache,
                                                      uint32_t count,
                                                      const VkComputePipelineCreateInfo* infos,
                                                      const VkAllocationCallbacks* allocator,
                                                      VkPipeline* made) {
  LiveDevice& device = device_of(handle);
  const VkResult result =
      device.gpu.functions.CreateComputePipelines(handle, cache, count, infos, allocator, made);
  for (uint32_t i = 0; i < count; ++i) {
    VkComputePipelineCreateInfo info = infos[i];
    info.basePipelineHandle = nullptr;
    if (made[i]) follow(device, VK_OBJECT_TYPE_PIPELINE, bits_of(made[i]), &info);
  }
  return result;
}

VKAPI_ATTR VkResult VKAPI_CALL CreatePipelineLayout(VkDevice handle,
                                                    const VkPipelineLayoutCreateInfo* info,
                                                    const VkAllocationCallbacks* allocator,
                                                    VkPipelineLayout* made) {
  const VkResult result = create<&Functions::CreatePipelineLayout, VK_OBJECT_TYPE_PIPELINE_LAYOUT>(
      handle, info, allocator, made);
  LiveDevice& device = device_of(handle);
  if (result >= 0)
    record::guarded([&] {
      device.layout_holds.add(bits_of(*made), std::make_shared<LayoutHold>(device, *made));
    });
  return result;
}

VKAPI_ATTR void VKAPI_CALL DestroyPipelineLayout(VkDevice handle, VkPipelineLayout layout,
                                                 const VkAllocationCallbacks* allocator) {
  const std::shared_ptr<LayoutHold> hold = device_of(handle).layout_holds.remove(bits_of(layout));
  if (!hold)
    return destroy<&Functions::DestroyPipelineLayout, VK_OBJECT_TYPE_PIPELINE_LAYOUT>(
        handle, layout, allocator);
  hold->is_destroyed = true;
  if (allocator) hold->allocator = *allocator;
}

VKAPI_ATTR VkResult VKAPI_CALL
SetDebugUtilsObjectNameEXT(VkDevice handle, const VkDebugUtilsObjectNameInfoEXT* info) {
  LiveDevice& device = device_of(handle);
  if (const ObjectPtr named = device.registry.find(info->objectType, info->objectHandle))
    session().rename(*named, info->pObjectName);
  return device.gpu.functions.SetDebugUtilsObjectNameEXT(handle, info);
}

}  // namespace

ObjectPtr follow(LiveDevice& device, VkObjectType type, uint64_t handle, const void* info,
                 ObjectPtr object) noexcept {
  return record::guarded([&] {
    object = device.registry.describe(type, info, object ? object : std::make_shared<Object>());
    // Other threads ask for these with no lock.
    if (type == VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT) object->facts<SetLayout>();
    if (type == VK_OBJECT_TYPE_RENDER_PASS) object->facts<SubpassUses>();
    if (type == VK_OBJECT_TYPE_IMAGE) {
      const Image& image = image_of(*object);
      object->layouts.assign(image.subresources(), image.info.initialLayout);
    }
    device.registry.add(handle, object);
    return object;
  });
}

void forget(LiveDevice& device, VkObjectType type, uint64_t handle) noexcept {
  if (const ObjectPtr gone = handle ? device.registry.remove(type, handle) : nullptr)
    session().destroying(*gone);
}

std::vector<Hook> object_hooks() {
#define FP_CREATE_HOOK(name, type) FP_HOOK_AS(name, create<&Functions::name, VK_OBJECT_TYPE_##type>)
#define FP_BOTH_HOOKS(name, type) \
  FP_CREATE_HOOK(Create##name, type), FP_DESTROY_HOOK(Destroy##name, type)
  return {FP_BOTH_HOOKS(BufferView, BUFFER_VIEW),
          FP_BOTH_HOOKS(DescriptorSetLayout, DESCRIPTOR_SET_LAYOUT),
          FP_BOTH_HOOKS(Event, EVENT),
          FP_BOTH_HOOKS(QueryPool, QUERY_POOL),
          FP_BOTH_HOOKS(RenderPass, RENDER_PASS),
          FP_CREATE_HOOK(CreateRenderPass2, RENDER_PASS),
          FP_BOTH_HOOKS(Sampler, SAMPLER),
          FP_BOTH_HOOKS(SamplerYcbcrConversion, SAMPLER_YCBCR_CONVERSION),
          FP_BOTH_HOOKS(ShaderModule, SHADER_MODULE),
          FP_HOOK(CreateSemaphore),
          FP_DESTROY_HOOK(DestroySemaphore, SEMAPHORE),
          FP_HOOK(CreateGraphicsPipelines),
          FP_HOOK(CreateComputePipelines),
          FP_DESTROY_HOOK(DestroyPipeline, PIPELINE),
          FP_HOOK(CreatePipelineLayout),
          FP_HOOK(DestroyPipelineLayout),
          FP_HOOK(SetDebugUtilsObjectNameEXT)};
#undef FP_BOTH_HOOKS
#undef FP_CREATE_HOOK
}

}  // namespace fp::vk::hook

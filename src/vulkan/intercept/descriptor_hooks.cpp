// Descriptor sets, their pools and their templates.
#include "vulkan/intercept/hooks.h"
#include "vulkan/intercept/templates.h"
#include "vulkan/record/update_log.h"

namespace fp::vk::hook {
namespace {

VKAPI_ATTR VkResult VKAPI_CALL AllocateDescriptorSets(VkDevice handle,
                                                      const VkDescriptorSetAllocateInfo* info,
                                                      VkDescriptorSet* sets) {
  LiveDevice& device = device_of(handle);
  const VkResult result = device.gpu.functions.AllocateDescriptorSets(handle, info, sets);
  if (result >= 0) record::guarded([&] { device.sets.allocated(*info, sets); });
  return result;
}

VKAPI_ATTR VkResult VKAPI_CALL FreeDescriptorSets(VkDevice handle, VkDescriptorPool pool,
                                                  uint32_t count, const VkDescriptorSet* sets) {
  LiveDevice& device = device_of(handle);
  update_log.catch_up();
  record::guarded([&] { device.sets.freed(items(sets, count)); });
  return device.gpu.functions.FreeDescriptorSets(handle, pool, count, sets);
}

VKAPI_ATTR VkResult VKAPI_CALL ResetDescriptorPool(VkDevice handle, VkDescriptorPool pool,
                                                   VkDescriptorPoolResetFlags flags) {
  LiveDevice& device = device_of(handle);
  update_log.catch_up();
  record::guarded([&] { device.sets.reset(pool, false); });
  return device.gpu.functions.ResetDescriptorPool(handle, pool, flags);
}

VKAPI_ATTR void VKAPI_CALL DestroyDescriptorPool(VkDevice handle, VkDescriptorPool pool,
                                                 const VkAllocationCallbacks* allocator) {
  LiveDevice& device = device_of(handle);
  update_log.catch_up();
  if (pool) record::guarded([&] { device.sets.reset(pool, true); });
  device.gpu.functions.DestroyDescriptorPool(handle, pool, allocator);
}

void follow_update(LiveDevice& device, const VkWriteDescriptorSet& update) {
  const Gpu& gpu = device.gpu;
  if (!update_log.is_own(gpu.device) || !update_log.add_at_once(update))
    update_log.write(gpu.device, device.sets, gpu.functions.UpdateDescriptorSets, update);
}

[[gnu::noinline]] void update_any_sets(VkDevice handle, uint32_t write_count,
                                       const VkWriteDescriptorSet* writes, uint32_t copy_count,
                                       const VkCopyDescriptorSet* copies) {
  LiveDevice& device = device_of(handle);
  for (const VkWriteDescriptorSet& each : items(writes, write_count)) follow_update(device, each);
  if (copy_count > 0) update_log.catch_up();
  for (const VkCopyDescriptorSet& each : items(copies, copy_count)) device.sets.copy(each);
  device.gpu.functions.UpdateDescriptorSets(handle, write_count, writes, copy_count, copies);
}

VKAPI_ATTR void VKAPI_CALL UpdateDescriptorSets(VkDevice handle, uint32_t write_count,
                                                const VkWriteDescriptorSet* writes,
                                                uint32_t copy_count,
                                                const VkCopyDescriptorSet* copies) {
  if (write_count != 1 || copy_count != 0)
    return update_any_sets(handle, write_count, writes, copy_count, copies);
  if (!update_log.is_own(handle) || !update_log.add_at_once(*writes)) [[unlikely]]
    return update_any_sets(handle, 1, writes, 0, nullptr);
  update_log.pass_on(handle, 1, writes, 0, nullptr);
}

VKAPI_ATTR VkResult VKAPI_CALL CreateDescriptorUpdateTemplate(
    VkDevice handle, const VkDescriptorUpdateTemplateCreateInfo* info,
    const VkAllocationCallbacks* allocator, VkDescriptorUpdateTemplate* made) {
  LiveDevice& device = device_of(handle);
  const VkResult result =
      device.gpu.functions.CreateDescriptorUpdateTemplate(handle, info, allocator, made);
  if (result < 0) return result;
  record::guarded([&] {
    UpdateTemplate& pattern = device.templates.add(bits_of(*made));
    const auto entries = items(info->pDescriptorUpdateEntries, info->descriptorUpdateEntryCount);
    pattern.entries.assign(entries.begin(), entries.end());
    pattern.bind_point = info->pipelineBindPoint;
  });
  return result;
}

VKAPI_ATTR void VKAPI_CALL DestroyDescriptorUpdateTemplate(VkDevice handle,
                                                           VkDescriptorUpdateTemplate pattern,
                                                           const VkAllocationCallbacks* allocator) {
  LiveDevice& device = device_of(handle);
  if (UpdateTemplate* known = pattern ? device.templates.find(bits_of(pattern)) : nullptr)
    record::guarded([&] { device.templates.remove(*known); });
  device.gpu.functions.DestroyDescriptorUpdateTemplate(handle, pattern, allocator);
}

VKAPI_ATTR void VKAPI_CALL UpdateDescriptorSetWithTemplate(VkDevice handle, VkDescriptorSet set,
                                                           VkDescriptorUpdateTemplate pattern,
                                                           const void* data) {
  LiveDevice& device = device_of(handle);
  if (const UpdateTemplate* known = device.templates.find(bits_of(pattern))) {
    expand_template(*known, data, [&](VkWriteDescriptorSet update) {
      update.dstSet = set;
      follow_update(device, update);
    });
  }
  device.gpu.functions.UpdateDescriptorSetWithTemplate(handle, set, pattern, data);
}

}  // namespace

std::vector<Hook> descriptor_hooks() {
  return {FP_HOOK(AllocateDescriptorSets),
          FP_HOOK(FreeDescriptorSets),
          FP_HOOK(ResetDescriptorPool),
          FP_HOOK(DestroyDescriptorPool),
          FP_HOOK(UpdateDescriptorSets),
          FP_HOOK(CreateDescriptorUpdateTemplate),
          FP_HOOK(DestroyDescriptorUpdateTemplate),
          FP_HOOK(UpdateDescriptorSetWithTemplate)};
}

}  // namespace fp::vk::hook

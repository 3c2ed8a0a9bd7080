// Descriptor sets, their pools and their templates.
#include "vulkan/intercept/hooks.h"
#include "vulkan/intercept/templates.h"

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
  record::guarded([&] { device.sets.freed(items(sets, count)); });
  return device.gpu.functions.FreeDescriptorSets(handle, pool, count, sets);
}

VKAPI_ATTR VkResult VKAPI_CALL ResetDescriptorPool(VkDevice handle, VkDescriptorPool pool,
                                                   VkDescriptorPoolResetFlags flags) {
  LiveDevice& device = device_of(handle);
  record::guarded([&] { device.sets.reset(pool, false); });
  return device.gpu.functions.ResetDescriptorPool(handle, pool, flags);
}

VKAPI_ATTR void VKAPI_CALL DestroyDescriptorPool(VkDevice handle, VkDescriptorPool pool,
                                                 const VkAllocationCallbacks* allocator) {
  LiveDevice& device = device_of(handle);
  if (pool) record::guarded([&] { device.sets.reset(pool, true); });
  device.gpu.functions.DestroyDescriptorPool(handle, pool, allocator);
}

[[gnu::noinline]] void update_any_sets(VkDevice handle, uint32_t write_count,
                                       const VkWriteDescriptorSet* writes, uint32_t copy_count,
                                       const VkCopyDescriptorSet* copies) {
  LiveDevice& device = device_of(handle);
  for (const VkWriteDescriptorSet& each : items(writes, write_count)) {
    if (!device.sets.write_at_once(each)) device.sets.write(each);
  }
  for (const VkCopyDescriptorSet& each : items(copies, copy_count)) device.sets.copy(each);
  device.gpu.functions.UpdateDescriptorSets(handle, write_count, writes, copy_count, copies);
}

VKAPI_ATTR void VKAPI_CALL UpdateDescriptorSets(VkDevice handle, uint32_t write_count,
                                                const VkWriteDescriptorSet* writes,
                                                uint32_t copy_count,
                                                const VkCopyDescriptorSet* copies) {
  if (write_count != 1 || copy_count != 0)
    return update_any_sets(handle, write_count, writes, copy_count, copies);
  const DeviceEntry* const entry = live_devices.find_at_once(table_of(handle));
  if (!entry || !entry->device->sets.write_at_once(*writes)) [[unlikely]]
    return update_any_sets(handle, 1, writes, 0, nullptr);
  entry->device->gpu.functions.UpdateDescriptorSets(handle, 1, writes, 0, nullptr);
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
  const UpdateTemplate* const known = device.templates.find(bits_of(pattern));
  if (LiveSet* const live = known ? device.sets.find(set) : nullptr)
    expand_template(*known, data, [&](const auto& update) { live->slots.write(update); });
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

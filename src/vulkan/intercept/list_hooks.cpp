// Command buffers and their pools. The entry points of most calls are generated.
#include "vulkan/intercept/hooks.h"
#include "vulkan/intercept/templates.h"

namespace fp::vk::hook {
namespace {

LiveList& list_of(VkCommandBuffer handle) { return *live_lists.find(bits_of(handle)); }

#include "vulkan/api/taping.inc"

void forget_list(LiveList& list) {
  list.clear();
  live_lists.remove(list);
}

VKAPI_ATTR VkResult VKAPI_CALL AllocateCommandBuffers(VkDevice handle,
                                                      const VkCommandBufferAllocateInfo* info,
                                                      VkCommandBuffer* made) {
  LiveDevice& device = device_of(handle);
  const Functions& vk = device.gpu.functions;
  const VkResult result = vk.AllocateCommandBuffers(handle, info, made);
  if (result < 0) return result;
  const bool are_followed = record::guarded([&] {
    auto pool = device.command_pools.find(bits_of(info->commandPool));
    if (!pool)
      device.command_pools.add(bits_of(info->commandPool),
                               pool = std::make_shared<std::set<LiveList*>>());
    for (const VkCommandBuffer each : items(made, info->commandBufferCount)) {
      LiveList& list = live_lists.add(bits_of(each));
      list.functions = &vk;
      list.device = &device;
      list.id = new_id();
      list.is_primary = info->level == VK_COMMAND_BUFFER_LEVEL_PRIMARY;
      pool->insert(&list);
    }
    return true;
  });
  if (are_followed) return result;
  vk.FreeCommandBuffers(handle, info->commandPool, info->commandBufferCount, made);
  return VK_ERROR_OUT_OF_HOST_MEMORY;
}

VKAPI_ATTR void VKAPI_CALL FreeCommandBuffers(VkDevice handle, VkCommandPool pool, uint32_t count,
                                              const VkCommandBuffer* lists) {
  LiveDevice& device = device_of(handle);
  const auto all = device.command_pools.find(bits_of(pool));
  for (const VkCommandBuffer each : items(lists, count)) {
    if (each && all && all->erase(&list_of(each)) > 0) forget_list(list_of(each));
  }
  device.gpu.functions.FreeCommandBuffers(handle, pool, count, lists);
}

VKAPI_ATTR void VKAPI_CALL DestroyCommandPool(VkDevice handle, VkCommandPool pool,
                                              const VkAllocationCallbacks* allocator) {
  LiveDevice& device = device_of(handle);
  if (const auto all = device.command_pools.remove(bits_of(pool))) {
    for (LiveList* list : *all) forget_list(*list);
  }
  device.gpu.functions.DestroyCommandPool(handle, pool, allocator);
}

VKAPI_ATTR VkResult VKAPI_CALL BeginCommandBuffer(VkCommandBuffer handle,
                                                  const VkCommandBufferBeginInfo* info) {
  LiveList& list = list_of(handle);
  recent_lists.add(handle, list);
  list.clear();
  list.tape(call::BeginCommandBuffer{info});
  return list.functions->BeginCommandBuffer(handle, info);
}

VKAPI_ATTR VkResult VKAPI_CALL EndCommandBuffer(VkCommandBuffer handle) {
  LiveList& list = list_of(handle);
  list.tape(call::EndCommandBuffer{});
  if (list.is_primary && !list.followed.empty())
    list.transitions = record::guarded([&] { return read_transitions(list); });
  return list.functions->EndCommandBuffer(handle);
}

VKAPI_ATTR void VKAPI_CALL CmdExecuteCommands(VkCommandBuffer handle, uint32_t count,
                                              const VkCommandBuffer* lists) {
  LiveList& list = list_of(handle);
  const auto has_followed = [](VkCommandBuffer each) { return !list_of(each).followed.empty(); };
  list.tape(call::CmdExecuteCommands{count, lists},
            std::ranges::any_of(items(lists, count), has_followed));
  list.functions->CmdExecuteCommands(handle, count, lists);
}

// It is taped as the plain call that it stands for.
void tape_pushed_template(LiveList& list, VkDescriptorUpdateTemplate handle,
                          VkPipelineLayout layout, uint32_t set, const void* data) {
  list.keep_layout(layout);
  list.is_whole &= record::guarded([&] {
    const UpdateTemplate* const pattern = list.device->templates.find(bits_of(handle));
    if (!pattern) return false;
    thread_local std::vector<VkWriteDescriptorSet> writes;
    writes.clear();
    expand_template(*pattern, data,
                    [](const VkWriteDescriptorSet& each) { writes.push_back(each); });
    list.tape(call::CmdPushDescriptorSet{pattern->bind_point, layout, set,
                                         static_cast<uint32_t>(writes.size()), writes.data()});
    return true;
  });
}

VKAPI_ATTR void VKAPI_CALL CmdPushDescriptorSetWithTemplate(VkCommandBuffer handle,
                                                            VkDescriptorUpdateTemplate pattern,
                                                            VkPipelineLayout layout, uint32_t set,
                                                            const void* data) {
  LiveList& list = list_of(handle);
  tape_pushed_template(list, pattern, layout, set, data);
  list.functions->CmdPushDescriptorSetWithTemplate(handle, pattern, layout, set, data);
}

VKAPI_ATTR void VKAPI_CALL CmdPushDescriptorSetWithTemplate2(
    VkCommandBuffer handle, const VkPushDescriptorSetWithTemplateInfo* info) {
  LiveList& list = list_of(handle);
  tape_pushed_template(list, info->descriptorUpdateTemplate, info->layout, info->set, info->pData);
  list.functions->CmdPushDescriptorSetWithTemplate2(handle, info);
}

}  // namespace

std::vector<Hook> list_hooks() {
#define FP_LISTED(name) FP_HOOK(name),
  return {FP_EACH_TAPING_HOOK(FP_LISTED) FP_HOOK(AllocateCommandBuffers),
          FP_HOOK(FreeCommandBuffers),
          FP_HOOK(DestroyCommandPool),
          FP_HOOK(BeginCommandBuffer),
          FP_HOOK(EndCommandBuffer),
          FP_HOOK(CmdExecuteCommands),
          FP_HOOK(CmdPushDescriptorSetWithTemplate),
          FP_HOOK(CmdPushDescriptorSetWithTemplate2)};
#undef FP_LISTED
}

}  // namespace fp::vk::hook

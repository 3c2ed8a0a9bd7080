#include "vulkan/player/one_queue.h"

#include "vulkan/player/transitions.h"

namespace fp::vk {
namespace {

bool has_its_new_layout(const Action& action, VkImage image, const VkImageSubresourceRange& range) {
  return std::ranges::any_of(action.barriers, [&](const Barrier& each) {
    const Object* const resource = each.what.resource;
    if (!each.changes_family() || !each.changes_layout() || resource->real<VkImage>() != image)
      return false;
    const Image& facts = image_of(*resource);
    if (facts.part_of(range) != each.what.part) return false;
    bool all = true;
    facts.for_each(each.what.part,
                   [&](uint32_t index) { all &= resource->layouts[index] == each.new_layout; });
    return all;
  });
}

void drop_families(const auto& all, const Action& action) {
  const auto drop = [](auto& each) {
    each.srcQueueFamilyIndex = each.dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED;
  };
  std::ranges::for_each(changeable(all.pBufferMemoryBarriers, all.bufferMemoryBarrierCount), drop);
  for (auto& each : changeable(all.pImageMemoryBarriers, all.imageMemoryBarrierCount)) {
    if (each.srcQueueFamilyIndex != each.dstQueueFamilyIndex &&
        has_its_new_layout(action, each.image, each.subresourceRange))
      each.oldLayout = each.newLayout;
    drop(each);
  }
}

}  // namespace

void issue_on_one_queue(const Gpu& gpu, VkCommandBuffer list, const Action& action,
                        const api::Call& call) {
  // In a render pass only the barriers that it declares may stand.
  if (action.kind != ActionKind::Barrier || (action.uses_event && action.pass())) return;
  const Functions& vk = gpu.functions;
  // Each half of a change of family leaves out one side's stages.
  const bool changes_family =
      !action.pass() && std::ranges::any_of(action.barriers, &Barrier::changes_family);
  if (changes_family) full_barrier(gpu, list);
  if (const auto* first = call.as<call::CmdPipelineBarrier>()) {
    drop_families(*first, action);
    api::issue(vk, list, call);
  } else if (const auto* wait = call.as<call::CmdWaitEvents>()) {
    drop_families(*wait, action);
    vk.CmdPipelineBarrier(list, wait->srcStageMask, wait->dstStageMask, 0, wait->memoryBarrierCount,
                          wait->pMemoryBarriers, wait->bufferMemoryBarrierCount,
                          wait->pBufferMemoryBarriers, wait->imageMemoryBarrierCount,
                          wait->pImageMemoryBarriers);
  } else {
    const auto* const waits = call.as<call::CmdWaitEvents2>();
    for (const VkDependencyInfo& info :
         waits ? items(waits->pDependencyInfos, waits->eventCount)
               : items(call.as<call::CmdPipelineBarrier2>()->pDependencyInfo, 1)) {
      drop_families(info, action);
      vk.CmdPipelineBarrier2(list, &info);
    }
  }
  if (changes_family) full_barrier(gpu, list);
}

}  // namespace fp::vk

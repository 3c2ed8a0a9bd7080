// Barriers and events.
#include "vulkan/interpret/meanings.h"

namespace fp::vk::call {
namespace {

void add_reach(const VkMemoryBarrier&, Barrier&) {}
void add_reach(const VkMemoryBarrier2&, Barrier&) {}

void add_reach(const auto& given, Barrier& barrier) {
  barrier.family_before = given.srcQueueFamilyIndex;
  barrier.family_after = given.dstQueueFamilyIndex;
  if constexpr (requires { given.image; }) {
    barrier.what = image_access(object_of(given.image), given.subresourceRange, {});
    barrier.old_layout = given.oldLayout;
    barrier.new_layout = given.newLayout;
  } else {
    barrier.what = buffer_access(object_of(given.buffer), given.offset, given.size, {});
  }
}

// `stages_of` gives what has the stages of one: itself, or the call.
void add_barriers(const auto& all, Action& action, auto stages_of) {
  action.kind = ActionKind::Barrier;
  const auto add = [&](const auto& some, bool names_one) {
    for (const auto& given : some) {
      Barrier barrier{.stages_before = stages_of(given).srcStageMask,
                      .stages_after = stages_of(given).dstStageMask,
                      .access_before = given.srcAccessMask,
                      .access_after = given.dstAccessMask};
      add_reach(given, barrier);
      if (barrier.what || !names_one) action.barriers.push_back(barrier);
    }
  };
  add(items(all.pMemoryBarriers, all.memoryBarrierCount), false);
  add(items(all.pBufferMemoryBarriers, all.bufferMemoryBarrierCount), true);
  add(items(all.pImageMemoryBarriers, all.imageMemoryBarrierCount), true);
}

void add_first_kind(const auto& call, Action& action) {
  action.barriers.push_back(
      {.stages_before = call.srcStageMask, .stages_after = call.dstStageMask});
  add_barriers(call, action, [&](const auto&) -> const auto& { return call; });
}

void add_second_kind(const VkDependencyInfo& info, Action& action) {
  add_barriers(info, action, [](const auto& given) -> const auto& { return given; });
}

void waits_for_events(Action& action) {
  action.kind = ActionKind::Barrier;
  action.uses_event = true;
  action.waits_for_host = std::ranges::any_of(action.barriers, [](const Barrier& each) {
    return (each.stages_before & VK_PIPELINE_STAGE_2_HOST_BIT) != 0;
  });
}

void changes_event(Action& action) {
  action.kind = ActionKind::Signal;
  action.uses_event = true;
}

}  // namespace

FP_MEANING(CmdPipelineBarrier) { add_first_kind(call, action); }
FP_MEANING(CmdPipelineBarrier2) { add_second_kind(*call.pDependencyInfo, action); }

FP_MEANING(CmdWaitEvents) {
  add_first_kind(call, action);
  waits_for_events(action);
}

FP_MEANING(CmdWaitEvents2) {
  for (const VkDependencyInfo& info : items(call.pDependencyInfos, call.eventCount))
    add_second_kind(info, action);
  waits_for_events(action);
}

FP_PLAIN_MEANING(CmdSetEvent) { changes_event(action); }
FP_PLAIN_MEANING(CmdSetEvent2) { changes_event(action); }
FP_PLAIN_MEANING(CmdResetEvent) { changes_event(action); }
FP_PLAIN_MEANING(CmdResetEvent2) { changes_event(action); }

}  // namespace fp::vk::call

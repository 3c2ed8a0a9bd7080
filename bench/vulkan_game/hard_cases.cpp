#include "vulkan_game/hard_cases.h"

#include <cstring>

namespace fp::bench {

WrittenCommands::WrittenCommands(const Gpu& gpu, uint32_t count) : count_(count) {
  if (count == 0) return;
  const VkDrawIndirectCommand command{.vertexCount = 3, .instanceCount = 1};
  source_ = gpu.make_buffer(sizeof command, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, Memory::Upload);
  std::memcpy(source_.mapped, &command, sizeof command);
  written_ = gpu.make_buffer(sizeof command,
                             VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT,
                             Memory::Device);
}

void WrittenCommands::record(VkCommandBuffer list, VkPipelineLayout layout, const Targets& targets,
                             uint32_t target) const {
  constexpr Use kRun{.stages = VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT,
                     .access = VK_ACCESS_INDIRECT_COMMAND_READ_BIT};
  const VkBufferCopy all{.size = sizeof(VkDrawIndirectCommand)};
  for (uint32_t index = 0; index < count_; ++index) {
    memory_barrier(list, kRun, kCopiedTo);
    vkCmdCopyBuffer(list, source_.handle.get(), written_.handle.get(), 1, &all);
    memory_barrier(list, kCopiedTo, kRun);
    memory_barrier(list, kDrawnTo, kDrawnTo);
    targets.begin_rendering(list, target, /*clears=*/false);
    const float red = 1.0F / static_cast<float>(index + 1);
    vkCmdPushConstants(list, layout, kPushedTo, 0, sizeof red, &red);
    vkCmdDrawIndirect(list, written_.handle.get(), 0, 1, 0);
    targets.end_rendering(list);
  }
}

SharedTargets::SharedTargets(const Gpu& gpu, uint32_t count) {
  if (count == 0) return;
  constexpr uint32_t kInPlace = 8, kSide = 16;
  while (targets_.size() < count) {
    targets_.push_back(
        gpu.make_image(kTargetFormats[0], {kSide, kSide},
                       VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT));
  }
  const VkMemoryRequirements needs = gpu.needs(targets_[0].get());
  const uint64_t step = round_up(needs.size, needs.alignment);
  memory_ =
      gpu.allocate({.size = (count / kInPlace + 1) * step, .memoryTypeBits = needs.memoryTypeBits});
  for (uint32_t index = 0; index < count; ++index)
    gpu.bind(targets_[index].get(), memory_.get(), index / kInPlace * step);
}

void SharedTargets::record(VkCommandBuffer list) const {
  const VkClearColorValue white{.float32 = {1, 1, 1, 1}};
  const VkImageSubresourceRange all = all_of();
  for (const Owned<VkImage>& target : targets_) {
    transition(list, target.get(), kDropped, kCopiedTo);
    vkCmdClearColorImage(list, target.get(), kCopiedTo.layout, &white, 1, &all);
  }
}

}  // namespace fp::bench

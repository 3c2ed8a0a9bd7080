// The calls that bind pipelines, descriptors, constants and buffers.
#include "vulkan/interpret/meanings.h"
#include "vulkan/interpret/objects.h"

namespace fp::vk::call {
namespace {

VkShaderStageFlags stages_at(VkPipelineBindPoint point) {
  return point == VK_PIPELINE_BIND_POINT_COMPUTE ? VK_SHADER_STAGE_COMPUTE_BIT
                                                 : VK_SHADER_STAGE_ALL_GRAPHICS;
}

// `change` gets that set of each bind point that has one of the stages.
void change_set(Action& action, VkShaderStageFlags stages, uint64_t index, auto change) {
  action.kind = ActionKind::State;
  for (const bool computes : {false, true}) {
    const VkShaderStageFlags own = VK_SHADER_STAGE_COMPUTE_BIT;
    if ((stages & (computes ? own : ~own)) == 0 || index >= kMostSets) continue;
    std::vector<BoundSet>& sets = (computes ? action.state.compute : action.state.graphics).sets;
    if (sets.size() <= index) sets.resize(index + 1);
    change(sets[index]);
  }
}

void bind_sets(Action& action, VkShaderStageFlags stages, const auto& given) {
  action.kind = ActionKind::State;
  auto offsets = items(given.pDynamicOffsets, given.dynamicOffsetCount);
  uint64_t index = given.firstSet;
  for (const VkDescriptorSet handle : items(given.pDescriptorSets, given.descriptorSetCount)) {
    Object* const set = object_of(handle);
    const Object* const layout = set ? layout_of_set(*set) : nullptr;
    const size_t own =
        std::min<size_t>(layout ? layout->facts<SetLayout>().dynamic_offsets : 0, offsets.size());
    change_set(action, stages, index++, [&](BoundSet& bound) {
      bound.set = set;
      bound.layout = layout;
      bound.dynamic_offsets = offsets.first(own);
      bound.by.assign(1, action.number);
    });
    offsets = offsets.subspan(own);
  }
}

void push_descriptors(Action& action, VkShaderStageFlags stages, const auto& given) {
  const Object* layout = nullptr;
  if (const Object* whole = object_of(given.layout)) {
    const auto& info = *whole->as<VkPipelineLayoutCreateInfo>();
    const auto all = items(info.pSetLayouts, info.setLayoutCount);
    if (given.set < all.size()) layout = object_of(all[given.set]);
  }
  change_set(action, stages, given.set, [&](BoundSet& bound) {
    // Layouts that are defined alike are compatible, and keep what was pushed.
    if (bound.set || !layout || !bound.layout || bound.layout->encoded != layout->encoded)
      bound = {};
    bound.layout = layout;
    if (!layout) return;
    const SetLayout& facts = layout->facts<SetLayout>();
    size_t changed = 0;
    for (const auto& update : items(given.pDescriptorWrites, given.descriptorWriteCount))
      changed += bound.pushed.write(facts, update).size();
    if (changed >= facts.slots) bound.by.clear();
    bound.by.push_back(action.number);
  });
}

void push_constants(Action& action, const auto& given) {
  constexpr std::array<VkShaderStageFlags, std::to_underlying(Stage::Library)> kBits{
      VK_SHADER_STAGE_VERTEX_BIT,
      VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
      VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
      VK_SHADER_STAGE_GEOMETRY_BIT,
      VK_SHADER_STAGE_FRAGMENT_BIT,
      VK_SHADER_STAGE_COMPUTE_BIT,
      VK_SHADER_STAGE_TASK_BIT_EXT,
      VK_SHADER_STAGE_MESH_BIT_EXT};
  action.kind = ActionKind::State;
  if (uint64_t{given.offset} + given.size > kMostPushBytes || !given.pValues) return;
  const size_t first = given.offset / kWord, count = given.size / kWord;
  for (auto [words, bit] : std::views::zip(action.state.pushed, kBits)) {
    if ((given.stageFlags & bit) == 0) continue;
    if (words.size() < first + count) words.resize(first + count);
    for (size_t i = 0; i < count; ++i)
      words[first + i] = {static_cast<const uint32_t*>(given.pValues)[i], action.number};
  }
}

void bind_buffers(Action& action, std::vector<BufferSlot>& slots, const auto& given,
                  const VkDeviceSize* sizes, const VkDeviceSize* strides) {
  action.kind = ActionKind::State;
  const uint64_t end = uint64_t{given.firstBinding} + given.bindingCount;
  if (end > kMostVertexBuffers || !given.pBuffers) return;
  if (slots.size() < end) slots.resize(end);
  for (uint32_t i = 0; i < given.bindingCount; ++i) {
    BufferSlot& slot = slots[given.firstBinding + i];
    slot = {.buffer = object_of(given.pBuffers[i]),
            .offset = given.pOffsets[i],
            .size = sizes ? sizes[i] : VK_WHOLE_SIZE,
            .stride = strides ? static_cast<uint32_t>(strides[i]) : slot.stride,
            .by = action.number};
  }
}

void bind_indices(Action& action, const auto& given, uint64_t size) {
  action.kind = ActionKind::State;
  action.state.indices = {.buffer = object_of(given.buffer),
                          .offset = given.offset,
                          .size = size,
                          .stride = given.indexType == VK_INDEX_TYPE_UINT32   ? 4U
                                    : given.indexType == VK_INDEX_TYPE_UINT16 ? 2U
                                                                              : 1U,
                          .by = action.number};
}

}  // namespace

FP_MEANING(CmdBindPipeline) {
  action.kind = ActionKind::State;
  BindPoint& point = call.pipelineBindPoint == VK_PIPELINE_BIND_POINT_COMPUTE
                         ? action.state.compute
                         : action.state.graphics;
  point.pipeline = object_of(call.pipeline);
  point.pipeline_by = action.number;
}

FP_MEANING(CmdBindDescriptorSets) { bind_sets(action, stages_at(call.pipelineBindPoint), call); }
FP_MEANING(CmdBindDescriptorSets2) {
  bind_sets(action, call.pBindDescriptorSetsInfo->stageFlags, *call.pBindDescriptorSetsInfo);
}

FP_MEANING(CmdPushDescriptorSet) {
  push_descriptors(action, stages_at(call.pipelineBindPoint), call);
}
FP_MEANING(CmdPushDescriptorSet2) {
  push_descriptors(action, call.pPushDescriptorSetInfo->stageFlags, *call.pPushDescriptorSetInfo);
}

FP_MEANING(CmdPushConstants) { push_constants(action, call); }
FP_MEANING(CmdPushConstants2) { push_constants(action, *call.pPushConstantsInfo); }

FP_MEANING(CmdBindVertexBuffers) {
  bind_buffers(action, action.state.vertices, call, nullptr, nullptr);
}
FP_MEANING(CmdBindVertexBuffers2) {
  bind_buffers(action, action.state.vertices, call, call.pSizes, call.pStrides);
}
FP_MEANING(CmdBindTransformFeedbackBuffersEXT) {
  bind_buffers(action, action.state.streams, call, call.pSizes, nullptr);
}

FP_MEANING(CmdBindIndexBuffer) { bind_indices(action, call, VK_WHOLE_SIZE); }
FP_MEANING(CmdBindIndexBuffer2) { bind_indices(action, call, call.size); }

}  // namespace fp::vk::call

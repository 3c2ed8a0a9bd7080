#include "vulkan/soft/stream_counters.h"

namespace fp::vk::soft {

std::array<std::optional<Region>, cpu::kMostStreams> counter_places(const Action& action) {
  std::array<std::optional<Region>, cpu::kMostStreams> places;
  const auto add = [&](const auto* call) {
    if (!call) return;
    for (const auto [index, buffer] :
         std::views::enumerate(items(call->pCounterBuffers, call->counterBufferCount))) {
      const Access word = buffer_access(
          object_of(buffer), call->pCounterBufferOffsets ? call->pCounterBufferOffsets[index] : 0,
          kWord, Role::Stream);
      const uint64_t slot = uint64_t{call->firstCounterBuffer} + index;
      if (slot < places.size() && word.bytes.end - word.bytes.first == kWord)
        places[slot] = regions_of(word)[0];
    }
  };
  add(action.call.as<call::CmdBeginTransformFeedbackEXT>());
  add(action.call.as<call::CmdEndTransformFeedbackEXT>());
  return places;
}

}  // namespace fp::vk::soft

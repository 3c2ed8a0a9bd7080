// The buffers from which transform feedback takes its counters, and in which it leaves them.
#pragma once

#include "cpu/pipeline.h"
#include "vulkan/interpret/action.h"

namespace fp::vk::soft {

inline bool begins_feedback(const Action& action) {
  return action.call.id == CallId::CmdBeginTransformFeedbackEXT;
}
inline bool ends_feedback(const Action& action) {
  return action.call.id == CallId::CmdEndTransformFeedbackEXT;
}

// Of a call that does either, by the stream's buffer. Each is a word, or nothing.
std::array<std::optional<Region>, cpu::kMostStreams> counter_places(const Action& action);

}  // namespace fp::vk::soft

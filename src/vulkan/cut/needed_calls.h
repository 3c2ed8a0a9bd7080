// Finds the earlier calls of its submission without which a call cannot stand in a cut.
#pragma once

#include "vulkan/interpret/action.h"

namespace fp::vk::cutting {

// Serves one submission, and must see each of its calls.
class NeededCalls {
 public:
  void see(const Action& action);
  // Of the call that it has last seen, but for the beginning of its render pass.
  std::vector<uint32_t> of(const Action& action) const;

 private:
  std::map<std::pair<CallId, uint64_t>, uint32_t> settings_;  // By the part that each sets.
  std::map<uint64_t, uint32_t> strides_;
  std::vector<uint32_t> labels_;
  // Transform feedback appends, so each call of it needs the one before.
  uint32_t last_streamed_ = kNoCall;
  uint32_t streamed_before_ = kNoCall;
};

}  // namespace fp::vk::cutting

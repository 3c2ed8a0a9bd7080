// Replaces and inserts calls in a submission, and keeps its plan and its events in step.
#pragma once

#include "vulkan/interpret/objects.h"
#include "vulkan/rewrite/call_edits.h"
#include "vulkan/stored/step_source.h"

namespace fp::vk::editing {

// An inserted call has the event of the call that it stands beside.
class TapeEdit : public CallEdits {
 public:
  // Gives the new number of each call.
  std::vector<uint32_t> apply(Step& submission, const Objects& objects) const;
};

}  // namespace fp::vk::editing

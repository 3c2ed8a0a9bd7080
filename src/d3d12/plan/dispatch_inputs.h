// Chooses what a snapshot keeps of the resources that a dispatch reaches.
#pragma once

#include "capture/input_choice.h"
#include "d3d12/interpret/access.h"
#include "d3d12/plan/planned.h"

namespace fp {

// All that the dispatch of a list reads, if the list has that one and the calls that bind for it.

std::vector<Access> dispatch_inputs(ByteView list, Objects& objects);

struct ChosenInputs {
  Plan
      plan;  // For a direct list, from the resources' present states. Its copies have no place yet.
  std::map<ObjectId, ResourceUse> uses;
  uint64_t bytes = 0;
};

// Images that are changed atomically come first, then other images, then buffers.
ChosenInputs choose_inputs(std::span<const Access> reached, InputLimits limits);

}  // namespace fp

// Chooses which of a dispatch's inputs a snapshot keeps.
#pragma once

#include "capture/input_choice.h"
#include "vulkan/interpret/bindings.h"
#include "vulkan/plan/plan.h"

namespace fp::vk {

struct ChosenInputs {
  Plan plan;  // Its copies stand before the dispatch, and have no ids yet.
  uint64_t bytes = 0;
};

// The images must hold the layouts that the dispatch finds.
ChosenInputs choose_inputs(const Action& dispatch, Objects& objects, InputLimits limits);

}  // namespace fp::vk

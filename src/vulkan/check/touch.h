// One call's use of a part of a resource, as the checks of synchronisation see it.
#pragma once

#include "vulkan/check/stages.h"
#include "vulkan/interpret/action.h"

namespace fp::vk::checking {

struct Touch {
  Access access;
  Stages stages = 0;   // It happens in one of these.
  bool sure = true;    // It uses some of the part.
  bool exact = false;  // It uses all of it.
  bool of_attachment = false;
  std::optional<Hash> shader;
};

// False where the GPU decides that.
bool surely_runs(const Action& action);

// Adds all but what its shaders reach.
void add_touches(const Action& action, std::vector<Touch>& out);

}  // namespace fp::vk::checking

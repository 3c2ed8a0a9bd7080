// Follows what a draw or dispatch has bound: reports the descriptors that are wrong, and gives the
// uses of those that are right.
#pragma once

#include <functional>

#include "model/findings.h"
#include "vulkan/check/touch.h"
#include "vulkan/interpret/objects.h"

namespace fp::vk::checking {

struct CheckedCall {
  const Action& action;
  EventSite at;
  std::function<EventSite(uint32_t call)> site_of;
};

// False if the shaders can reach more than was added to `out`.
bool check_descriptors(const CheckedCall& call, Objects& objects, Findings& findings,
                       std::vector<Touch>& out);

}  // namespace fp::vk::checking

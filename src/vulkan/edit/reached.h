// All that a call can read and write, whether it names it or finds it bound.
#pragma once

#include "vulkan/interpret/bindings.h"

namespace fp::vk::editing {

using AccessTaker = std::function<void(const Access&)>;

// All but what descriptors lead to. An attachment counts at the calls that use it, not at its load.
void for_each_direct(const Action& action, Objects& objects, const AccessTaker& take);
void for_each_element(const Bound& bound, const AccessTaker& take);
// Of both sorts.
void for_each_write(const Action& action, Objects& objects, const AccessTaker& take);

// Whether conditional rendering can keep it from running.
bool is_conditional(const Action& action);

}  // namespace fp::vk::editing

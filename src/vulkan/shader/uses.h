// Finds what an entry point's functions do to each global variable, from the instructions alone.
#pragma once

#include <set>

#include "vulkan/shader/declarations.h"

namespace fp::vk::spirv {

struct VariableUse {
  bool read = false;
  bool written = false;
  bool atomic = false;
  bool escapes = false;  // It goes where it is not followed, so anything may be done to it.
  bool any_element = false;
  std::set<uint32_t> elements;  // Of its outermost array.
};

struct Uses {
  std::map<Id, VariableUse> variables;  // Each that is named. Only descriptors are followed.
  VariableUse addresses;
  bool has_subgroups = false;
  // An atomic's result is used, or what it leaves depends on the order of threads.
  bool may_show_order = false;
  // Of that, what the IR does not tell: an atomic load, or a sum of floats.
  bool hides_order = false;
};

// Throws an Error for bad input.
Uses uses_of(const Declarations& declared);

bool is_atomic(Op op);

}  // namespace fp::vk::spirv

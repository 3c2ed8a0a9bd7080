// All that an action reads and writes, as the checks of synchronisation see it.
#pragma once

#include "d3d12/check/descriptor_check.h"

namespace fp {

struct ActionTouches {
  std::vector<Touch> all;
  bool is_whole = true;  // False if its shaders can reach more.
};

// `descriptors` reports the slots and views that are wrong.
ActionTouches touches_of(const CheckedCall& call, DescriptorCheck& descriptors);

}  // namespace fp

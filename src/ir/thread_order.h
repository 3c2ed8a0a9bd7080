// Follows the order of threads from a shader's atomics to its outputs.
#pragma once

#include "ir/module.h"

namespace fp {

// What of a resource can come out another way if threads come to the atomics in another order.
struct OrderReach {
  bool contents = false;
  bool counter = false;
  // The greatest size that divides that of each store through which it does. 0 if it is not known.
  uint32_t stored_bytes = 0;
};

}  // namespace fp

namespace fp::ir {

struct ReachedByOrder {
  std::vector<OrderReach> resources;
  uint8_t targets = 0;    // A bit for each colour of a pixel shader.
  bool outputs = false;   // Anything else that the stage hands on.
  bool anything = false;  // Code that is not followed.
};

// Through data, addresses, branches and memory. A load is taken to see only the stores that can
// precede it in the program, since any other is a race.
ReachedByOrder follow_order(const Module& module);

}  // namespace fp::ir

// Follows the order of threads from a program's atomics to its outputs, for DXBC and DXIL alike.
#pragma once

#include <compare>

#include "d3d12/shader/shader_info.h"

namespace fp {

// A program as what each of its steps writes, and from what.
struct OrderFlow {
  enum class Kind : uint8_t {
    Order,     // The order in which threads come to an atomic.
    Value,     // Written by one step only.
    Register,  // A write replaces all that it held.
    Memory,    // A write may leave the rest of it as it was. So it is for a UAV.
    Uav,       // By its place among the bindings. The one past them is the descriptor heap.
    Counter,   // Numbered as its UAV is.
    Branch,    // Which step comes next.
    Target,    // A pixel shader's colour, by its slot.
    Outputs,   // Anything else that the stage hands on.
    Anything,  // Code that is not followed.
  };

  struct Place {
    Kind kind{};
    uint32_t index = 0;

    auto operator<=>(const Place&) const = default;
  };

  struct Write {
    Place to;
    std::vector<Place> from;
  };

  // What a phi takes if it is entered from this step.
  struct Choice {
    size_t step = 0;
    uint32_t value = 0;
  };

  struct Step {
    std::vector<Write> writes;
    std::vector<Choice> choices;
    uint32_t stored_bytes = 0;  // How many it puts into a buffer at once.
  };

  std::vector<Step> steps;
  std::vector<std::vector<size_t>> next;  // For each step.
};

// Fills in what the order can reach: through data, addresses, branches and memory. A load is taken
// to see only the stores that can precede it in the program, since any other is a race.
void follow_order(const OrderFlow& flow, ShaderInfo& info);

}  // namespace fp

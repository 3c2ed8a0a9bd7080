// Which components of the temporary registers each instruction really reads and writes.
#pragma once

#include "d3d12/shader/dxbc_instructions.h"

namespace fp::dxbc {

struct Temporary {
  uint32_t index = 0;
  Components components = 0;
  Components feeds = kAllComponents;  // Of a read: the lanes of the destination that it goes into.
};

struct RegisterUse {
  std::vector<Temporary> reads;
  std::vector<Temporary> writes;
};

// One for each of the program's instructions.
std::vector<RegisterUse> register_uses(const Program& program);

}  // namespace fp::dxbc

// How much memory this process holds, in bytes.
#pragma once

#include <cstdint>

namespace fp::bench {

struct MemoryUse {
  uint64_t resident = 0;
  uint64_t peak = 0;
};

MemoryUse memory_use();

}  // namespace fp::bench

#include "base/free_memory.h"

namespace fp {

uint64_t free_memory() { return free_memory_in("/proc/self"); }

}  // namespace fp

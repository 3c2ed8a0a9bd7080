#include <windows.h>

// It needs that first.
#include <psapi.h>

#include "shape/memory_use.h"

namespace fp::bench {

MemoryUse memory_use() {
  PROCESS_MEMORY_COUNTERS counters{};
  GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
  return {counters.WorkingSetSize, counters.PeakWorkingSetSize};
}

}  // namespace fp::bench

#include <windows.h>

#include <algorithm>
#include <array>

#include "base/free_memory.h"

namespace fp {

uint64_t free_memory() {
  MEMORYSTATUSEX status{.dwLength = sizeof status};
  // What may still be committed takes a job's limit on the process into account.
  uint64_t least = GlobalMemoryStatusEx(&status)
                       ? std::min(status.ullAvailPhys, status.ullAvailPageFile)
                       : UINT64_MAX;
  std::array<char, MAX_PATH> process{};
  if (GetEnvironmentVariableA(kLinuxProcessVariable, process.data(), process.size()) > 0)
    least = std::min(least, free_memory_in(process.data()));
  return least;
}

}  // namespace fp

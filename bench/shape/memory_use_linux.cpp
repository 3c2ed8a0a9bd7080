#include <fstream>
#include <string>

#include "shape/memory_use.h"

namespace fp::bench {

MemoryUse memory_use() {
  MemoryUse kib;
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;) {
    if (word == "VmRSS:") status >> kib.resident;
    if (word == "VmHWM:") status >> kib.peak;
  }
  return {kib.resident * 1024, kib.peak * 1024};
}

}  // namespace fp::bench

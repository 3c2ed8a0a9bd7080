#include <algorithm>
#include <thread>

#include "d3d12/player/gpu.h"

namespace fp {

// Each runtime for Linux has its own idea of an event, so this polls.
bool wait_for_fence(ID3D12Fence* fence, uint64_t value, std::chrono::milliseconds limit) {
  using namespace std::chrono;
  const auto start = steady_clock::now();
  for (microseconds pause = 20us; fence->GetCompletedValue() < value;
       pause = std::min(pause * 2, 1000us)) {
    if (duration_cast<milliseconds>(steady_clock::now() - start) >= limit) return false;
    std::this_thread::sleep_for(pause);
  }
  return true;
}

}  // namespace fp

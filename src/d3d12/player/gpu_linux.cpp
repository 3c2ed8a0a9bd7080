#include <algorithm>
#include <thread>

#include "d3d12/player/gpu.h"

namespace fp {

// Each runtime for Linux has its own idea of an event, so this polls.
bool wait_for_fence(ID3D12Fence* fence, uint64_t value, std::chrono::milliseconds limit) {
  using namespace std::chrono;
  const auto start = steady_clock::now();
  while (fence->GetCompletedValue() < value) {
    const auto waited = duration_cast<microseconds>(steady_clock::now() - start);
    if (duration_cast<milliseconds>(waited) >= limit) return false;
    std::this_thread::sleep_for(std::clamp(waited / 8, 20us, 1000us));
  }
  return true;
}

}  // namespace fp

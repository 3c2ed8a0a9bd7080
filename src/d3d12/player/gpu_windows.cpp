#include <algorithm>

#include "base/error.h"
#include "d3d12/player/gpu.h"

namespace fp {
namespace {

// Never closed: after a wait that ran out, the runtime still holds the handle and may signal it.
HANDLE event_of_this_thread() {
  thread_local HANDLE event = nullptr;
  if (!event) event = CreateEventW(nullptr, FALSE, FALSE, nullptr);
  if (!event) runtime_failed("making an event failed with Windows error {}", GetLastError());
  return event;
}

}  // namespace

bool wait_for_fence(ID3D12Fence* fence, uint64_t value, std::chrono::milliseconds limit) {
  using namespace std::chrono;
  const auto start = steady_clock::now();
  // The event may wake this for an earlier wait, so only the fence is believed.
  while (fence->GetCompletedValue() < value) {
    const milliseconds left = limit - duration_cast<milliseconds>(steady_clock::now() - start);
    if (left <= 0ms) return false;
    const HANDLE event = event_of_this_thread();
    const bool will_wake = SUCCEEDED(fence->SetEventOnCompletion(value, event));
    WaitForSingleObject(
        event, static_cast<DWORD>(std::min<milliseconds>(left, will_wake ? 1h : 1ms).count()));
  }
  return true;
}

}  // namespace fp

#include <windows.h>

#include <atomic>

#include "launch/triggers.h"

namespace fp::standin {

bool key_went_down(uint32_t key) {
  static std::atomic<bool> was_down;
  // The low bit reports a press that began and ended between two slow frames.
  const bool down = GetAsyncKeyState(static_cast<int>(key)) != 0;
  if (was_down.exchange(down) || !down) return false;
  DWORD process = 0;
  GetWindowThreadProcessId(GetForegroundWindow(), &process);
  return process == GetCurrentProcessId();
}

void watch_keys_in(uint32_t /*window*/) {}

}  // namespace fp::standin

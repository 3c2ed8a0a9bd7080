#include "d3d12/intercept/windows/triggers.h"

#include <atomic>

#include "base/log.h"
#include "d3d12/intercept/windows/activation.h"
#include "d3d12/record/recorder.h"
#include "format/setting_values.h"
#include "format/standin_files.h"

namespace fp::standin {
namespace {

bool has_focus() {
  DWORD process = 0;
  GetWindowThreadProcessId(GetForegroundWindow(), &process);
  return process == GetCurrentProcessId();
}

bool key_went_down() {
  static const auto key = static_cast<int>(read_key("key", active_settings()->key));
  static std::atomic<bool> was_down;
  // The low bit reports a press that began and ended between two slow frames.
  const bool down = key != 0 && GetAsyncKeyState(key) != 0;
  return !was_down.exchange(down) && down && has_focus();
}

bool took_trigger_file() {
  constexpr uint64_t kPeriodMs = 100;
  static const auto* const path =
      new std::filesystem::path(std::filesystem::path(active_settings()->folder) / kTriggerFile);
  static std::atomic<uint64_t> next_look;
  const uint64_t now = GetTickCount64();
  if (now < next_look) return false;
  next_look = now + kPeriodMs;
  return DeleteFileW(path->c_str());
}

}  // namespace

void poll_triggers() noexcept try {
  if (key_went_down()) {
    log_line("The key triggered a capture.");
    record::trigger();
  } else if (took_trigger_file()) {
    log_line("`frameproof trigger` triggered a capture.");
    record::trigger();
  }
} catch (const std::exception& error) {
  log_line(error.what());
}

}  // namespace fp::standin

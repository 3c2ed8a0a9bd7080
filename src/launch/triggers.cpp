#include "launch/triggers.h"

#include <atomic>
#include <chrono>

#include "base/log.h"
#include "format/setting_values.h"
#include "format/standin_files.h"

namespace fp::standin {
namespace {

bool took_trigger_file(const std::string& folder) {
  using Clock = std::chrono::steady_clock;
  static std::atomic<Clock::time_point> next_look;
  const Clock::time_point now = Clock::now();
  if (now < next_look.load()) return false;
  next_look = now + std::chrono::milliseconds(100);
  std::error_code absent;
  return std::filesystem::remove(std::filesystem::path(folder) / kTriggerFile, absent);
}

}  // namespace

bool is_triggered(const CaptureSettings& settings) noexcept try {
  static const uint32_t key = read_key("key", settings.key);
  const bool pressed = key != 0 && key_went_down(key);
  if (!pressed && !took_trigger_file(settings.folder)) return false;
  log_line(pressed ? "The key triggered a capture." : "`frameproof trigger` triggered a capture.");
  return true;
} catch (const std::exception& error) {
  log_line(error.what());
  return false;
}

}  // namespace fp::standin

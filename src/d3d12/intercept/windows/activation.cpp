#include "d3d12/intercept/windows/activation.h"

#include <array>
#include <utility>

#include "base/log.h"
#include "base/text.h"
#include "d3d12/intercept/windows/own_module.h"
#include "d3d12/record/recorder.h"
#include "format/setting_keys.h"
#include "format/standin_files.h"
#include "launch/shared_progress.h"
#include "launch/this_process.h"

namespace fp::standin {
namespace {

namespace fs = std::filesystem;

void start_log(const fs::path& folder) {
  fs::create_directories(folder);
  open_log(folder / kLogFile);
  SYSTEMTIME now{};
  GetLocalTime(&now);
  log_line(text("{}-{:02}-{:02} {:02}:{:02}:{:02}: loaded into {} (process {})", now.wYear,
                now.wMonth, now.wDay, now.wHour, now.wMinute, now.wSecond,
                own_executable().string(), GetCurrentProcessId()));
}

CaptureSettings settings_from_command_line(const std::string& spool_folder) {
  start_log(spool_folder);
  share_progress(spool_folder);
  CaptureSettings settings = resolve_settings(settings_in_environment(environment()));
  settings.folder = spool_folder;
  return settings;
}

CaptureSettings settings_of_installation() {
  const fs::path usual_folder = standin_folder() / kDefaultSpoolFolder;
  CaptureSettings settings;
  try {
    const std::array layers = {settings_in_folder(standin_folder()),
                               settings_in_environment(environment())};
    settings = resolve_settings(merge_settings(layers));
    // The program may change its current folder at any time.
    settings.folder =
        (settings.folder.empty() ? usual_folder : fs::absolute(settings.folder)).string();
    if (!settings.runtime.empty()) settings.runtime = fs::absolute(settings.runtime).string();
    if (!settings.rules.empty()) settings.rules = fs::absolute(settings.rules).string();
    start_log(settings.folder);
    if (!std::exchange(settings.profile, {}).empty())
      log_line("No profile is taken, since only `frameproof run` and `capture` write one.");
  } catch (const std::exception&) {
    start_log(usual_folder);
    throw;
  }
  return settings;
}

const CaptureSettings* activate() noexcept try {
  const std::string spool_folder = variable(kSpoolFolderVariable);
  if (!spool_folder.empty()) return new CaptureSettings(settings_from_command_line(spool_folder));
  if (!fs::exists(standin_folder() / kBookkeepingFolder / kInstalledFile)) return nullptr;
  return new CaptureSettings(settings_of_installation());
} catch (const std::exception& error) {
  log_line(text("Nothing will be captured: {}", error.what()));
  return nullptr;
}

}  // namespace

const CaptureSettings* active_settings() noexcept {
  static const CaptureSettings* const settings = activate();
  return settings;
}

bool start_recorder() noexcept {
  static const bool started = [] {
    if (active_settings()) record::start(*active_settings());
    return active_settings() != nullptr;
  }();
  return started;
}

fs::path standin_folder() { return fs::path(module_path(pinned_own_module())).parent_path(); }

}  // namespace fp::standin

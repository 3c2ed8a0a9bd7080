// frameproof doctor: checks what a capture needs, and says how to mend what is wrong.

#include <algorithm>

#include "base/characters.h"
#include "base/files.h"
#include "cli/capture_flags.h"
#include "engine/backends.h"
#include "engine/difference.h"
#include "engine/runtime_jobs.h"
#include "engine/worker.h"
#include "format/standin_files.h"
#include "launch/installation.h"
#include "launch/program.h"
#include "launch/run_settings.h"
#include "launch/standin_swap.h"
#include "launch/twin.h"
#include "report/output.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

constexpr long kOldestWine = 10;

struct Diagnosis {
  std::string check;
  std::string found;
  std::string remedy;  // Empty if all is well.
};

Diagnosis diagnose_standins() {
  try {
    return {"stand-ins", standins_folder().string(), ""};
  } catch (const Error& error) {
    return {"stand-ins", "missing", error.what()};
  }
}

Diagnosis diagnose_folder(const fs::path& folder) {
  if (!is_installed(folder)) {
    if (!fs::exists(folder / kBookkeepingFolder)) return {"folder", "not installed", ""};
    return {"folder", "holds the DLLs of a run", "if that run is over, use `frameproof uninstall`"};
  }
  if (is_standin(folder / "d3d12.dll") && is_standin(folder / "dxgi.dll")) {
    return {"folder", "installed", ""};
  }
  return {"folder", "installed, but a stand-in has been removed or replaced",
          "use `frameproof uninstall`, then `frameproof install`"};
}

Diagnosis diagnose_display() {
  const std::string display = variable(variable("DISPLAY").empty() ? "WAYLAND_DISPLAY" : "DISPLAY");
  if (!display.empty()) return {"display", display, ""};
  return {"display", "none", "Wine's DXGI needs one: use a desktop session, or xvfb-run"};
}

// `installed` says that the user asked about a folder whose program something else starts.
Diagnosis diagnose_overrides(bool installed) {
  const std::string overrides = variable("WINEDLLOVERRIDES");
  if (prefers_native(overrides, "d3d12") && prefers_native(overrides, "dxgi")) {
    return {"overrides", overrides, ""};
  }
  if (!installed) return {"overrides", "`capture` and `run` add them", ""};
  return {"overrides", "WINEDLLOVERRIDES does not have Wine load the installed DLLs",
          text("start the program with WINEDLLOVERRIDES='{}'", with_dll_overrides(overrides))};
}

Diagnosis diagnose_wine() {
  const ScratchFolder folder;
  Child(windows_command({"--version"}), {}, folder.path() / "log").wait(std::chrono::minutes(1));
  // Debian's script may print advice first.
  std::string version = read_file(folder.path() / "log");
  if (const size_t line = version.rfind("\nwine-"); line != std::string::npos)
    version.erase(0, line + 1);
  version = version.substr(0, version.find('\n'));
  const bool recent =
      version.starts_with("wine-") &&
      std::strtol(version.c_str() + version.find('-') + 1, nullptr, 10) >= kOldestWine;
  return {"wine", version, recent ? "" : "install Wine 10 or later, or name it in WINE"};
}

// Makes a device on the default adapter. `runtime` is a folder, or empty for the system's.
void diagnose_runtime(const std::string& runtime, std::vector<Diagnosis>& all) {
  try {
    const RanOn on = Worker(default_backend(), {runtime}, {.quiet = true}).run(OpenJob());
    all.push_back({"runtime", runtime.empty() ? "the system's d3d12.dll" : runtime, ""});
    all.push_back({"adapter", on.adapter, ""});
  } catch (const Error& error) {
    all.push_back(
        {"runtime", error.what(),
         "install a driver with Direct3D 12, or under Wine one with Vulkan, such as Mesa's"});
  }
}

class Doctor : public Command {
  void declare(Usage& usage) override {
    static constexpr std::string_view kKeys[] = {"runtime"};
    usage.positional("DIR", folder_, "A program's folder, to check too").required = false;
    declare_settings(usage, flags_, kKeys);
    usage.json_flag(json_);
    usage.example("doctor");
    usage.example("doctor Game/Binaries/Win64");
  }

  ExitCode run() override {
    const fs::path folder = folder_ ? program_folder(*folder_) : fs::path();
    const CaptureSettings settings = resolve_settings(gather_settings(flags_, folder));
    std::vector<Diagnosis> all = {diagnose_standins()};
    if (folder_) all.push_back(diagnose_folder(folder));
    try {
      if (kThroughWine) {
        all.push_back(diagnose_display());
        all.push_back(diagnose_overrides(folder_ && is_installed(folder)));
        all.push_back(diagnose_wine());
      }
      diagnose_runtime(settings.runtime, all);
    } catch (const Error& error) {
      all.push_back({"wine", "not working", error.what()});
    }
    const bool fine = std::ranges::all_of(all, &std::string::empty, &Diagnosis::remedy);
    if (json_) {
      Json checks = Json::array();
      for (const auto& [check, found, remedy] : all) {
        checks.push_back(
            {{"check", check}, {"ok", remedy.empty()}, {"found", found}, {"remedy", remedy}});
      }
      print_json({{"ok", fine}, {"checks", checks}});
    } else {
      for (const auto& [check, found, remedy] : all) {
        print_line(escaped(text("{:<8}{:<11}{}", remedy.empty() ? "ok" : "WRONG", check, found)));
        if (!remedy.empty()) print_line(escaped(text("{:<19}{}", "", remedy)));
      }
    }
    return fine ? ExitCode::Fine : ExitCode::Difference;
  }

  std::optional<fs::path> folder_;
  Settings flags_;
};

const Registration<Doctor> doctor_registration("doctor", "Check that this machine can capture");

}  // namespace
}  // namespace fp

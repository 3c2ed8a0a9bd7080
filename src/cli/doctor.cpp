// frameproof doctor: checks what a capture needs, and says how to mend what is wrong.

#include <algorithm>

#include "base/characters.h"
#include "base/files.h"
#include "base/version.h"
#include "cli/capture_flags.h"
#include "cli/replaying.h"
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
#include "launch/vulkan_layer.h"
#include "report/output.h"
#include "report/self_test_report.h"
#include "store/staged_file.h"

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
    if (!on.driver.empty()) all.push_back({"driver", on.driver, ""});
  } catch (const Error& error) {
    all.push_back(
        {"runtime", error.what(),
         "install a driver with Direct3D 12, or under Wine one with Vulkan, such as Mesa's"});
  }
}

void diagnose_direct3d(const CaptureSettings& settings, const std::optional<fs::path>& folder,
                       std::vector<Diagnosis>& all) {
  all.push_back(diagnose_standins());
  if (folder) all.push_back(diagnose_folder(*folder));
  try {
    if (kThroughWine) {
      all.push_back(diagnose_display());
      all.push_back(diagnose_overrides(folder && is_installed(*folder)));
      all.push_back(diagnose_wine());
    }
    diagnose_runtime(settings.runtime, all);
  } catch (const Error& error) {
    all.push_back({"wine", "not working", error.what()});
  }
}

void diagnose_vulkan(const std::string& driver, std::vector<Diagnosis>& all) {
  try {
    all.push_back({"layer", layer_library().string(), ""});
  } catch (const Error& error) {
    all.push_back({"layer", "missing", error.what()});
  }
  try {
    const RanOn on = Worker(backend_named(kVulkanApi), {driver}, {.quiet = true}).run(OpenJob());
    all.push_back({"adapter", on.adapter, ""});
    all.push_back({"driver", on.driver, ""});
  } catch (const Error& error) {
    all.push_back({"driver", error.what(), "install Vulkan's loader and a driver, such as Mesa's"});
  }
}

class Doctor : public Command {
  void declare(Usage& usage) override {
    static constexpr std::string_view kKeys[] = {"api", "runtime"};
    usage.positional("DIR", folder_, "A program's folder, to check too").required = false;
    declare_settings(usage, flags_, kKeys);
    usage.flag("--self-test", self_test_,
               "Also capture and verify the programs that come with the tool");
    usage.option("-o,--output", "FILE", output_,
                 "With --self-test: its report (frameproof-self-test.json)");
    usage.json_flag(json_);
    usage.example("doctor");
    usage.example("doctor Game/Binaries/Win64");
    usage.example("doctor --api vulkan");
    usage.example("doctor --self-test");
  }

  ExitCode run() override {
    if (output_ && !self_test_) bad_input("--output is for the report of --self-test");
    const fs::path report_file = output_.value_or("frameproof-self-test.json");
    if (self_test_) check_outputs({}, {report_file});
    const fs::path folder = folder_ ? program_folder(*folder_) : fs::path();
    const CaptureSettings settings = resolve_settings(gather_settings(flags_, folder));
    std::vector<Diagnosis> all;
    if (settings.api == kVulkanApi) {
      if (self_test_) bad_input("--self-test has programs for Direct3D 12 only");
      diagnose_vulkan(settings.runtime, all);
    } else {
      diagnose_direct3d(settings, folder_ ? std::optional(folder) : std::nullopt, all);
    }
    Json report{{"ok", std::ranges::all_of(all, &std::string::empty, &Diagnosis::remedy)}};
    for (const auto& [check, found, remedy] : all) {
      report["checks"].push_back(
          {{"check", check}, {"ok", remedy.empty()}, {"found", found}, {"remedy", remedy}});
      if (json_) continue;
      print_line(escaped(text("{:<8}{:<11}{}", remedy.empty() ? "ok" : "WRONG", check, found)));
      if (!remedy.empty()) print_line(escaped(text("{:<19}{}", "", remedy)));
    }
    if (self_test_) add_self_test(settings.runtime, report, report_file);
    if (json_) print_json(report);
    return report["ok"] ? ExitCode::Fine : ExitCode::Difference;
  }

  void add_self_test(const std::string& runtime, Json& report, const fs::path& file) const {
    report["version"] = tool_version();
    report["system"] = kThroughWine ? "linux" : "windows";
    run_self_test(runtime, [&](const SelfTestCase& done) {
      report["self_test"].push_back(self_test_json(done));
      if (done.outcome == SelfTestCase::Outcome::Failed) report["ok"] = false;
      if (!json_) print_line(self_test_line(done));
      flush_output();
    });
    write_whole_file(file,
                     bytes_of_text(report.dump(2, ' ', false, Json::error_handler_t::replace)));
    print_note(text("wrote {}, which you can attach to a bug report", file.string()));
  }

  bool self_test_ = false;
  std::optional<fs::path> output_;
  std::optional<fs::path> folder_;
  Settings flags_;
};

const Registration<Doctor> doctor_registration("doctor", "Check that this machine can capture");

}  // namespace
}  // namespace fp

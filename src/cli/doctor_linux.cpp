// Checks Wine, then has frameproof.exe check the runtime under it.
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "cli/doctor.h"
#include "cli/output.h"
#include "launch/process.h"
#include "launch/twin.h"

namespace fp {
namespace {

constexpr long kOldestWine = 10;

Diagnosis diagnose_wine() {
  std::string version = output_of(windows_command({"--version"}), {});
  version = version.substr(0, version.find('\n'));
  const bool recent =
      version.starts_with("wine-") &&
      std::strtol(version.c_str() + version.find('-') + 1, nullptr, 10) >= kOldestWine;
  return {"wine", version, recent ? "" : "install Wine 10 or later, or name it in WINE"};
}

Diagnosis diagnose_display() {
  const std::string display = variable(variable("DISPLAY").empty() ? "WAYLAND_DISPLAY" : "DISPLAY");
  if (!display.empty()) return {"display", display, ""};
  return {"display", "none", "Wine's DXGI needs one: use a desktop session, or xvfb-run"};
}

Diagnosis diagnose_overrides(bool installed) {
  const std::string overrides = variable("WINEDLLOVERRIDES");
  if (prefers_native(overrides, "d3d12") && prefers_native(overrides, "dxgi")) {
    return {"overrides", overrides, ""};
  }
  if (!installed) return {"overrides", "`capture` and `run` add them", ""};
  return {"overrides", "WINEDLLOVERRIDES does not have Wine load the installed DLLs",
          text("start the program with WINEDLLOVERRIDES='{}'", with_dll_overrides(overrides))};
}

std::vector<Diagnosis> diagnose_under_wine(const std::string& runtime) {
  const std::string output =
      output_of(windows_command({windows_half_file("frameproof.exe").string(), "doctor", "--json"}),
                {{"WINEDLLOVERRIDES", with_dll_overrides(variable("WINEDLLOVERRIDES"))},
                 {"WINEDEBUG", "-all"},
                 {"FRAMEPROOF_RUNTIME", runtime.empty() ? "" : windows_path(runtime)}});
  const Json report = Json::parse(output, nullptr, false);
  if (!report.contains("checks")) {
    runtime_failed(
        "frameproof.exe did not run under Wine; check that WINEPREFIX is a 64-bit prefix "
        "with its drive Z:, and that `wine cmd /c ver` works");
  }
  std::vector<Diagnosis> found;
  for (const Json& check : report["checks"]) {
    if (check["check"] == "stand-ins") continue;
    found.push_back({check["check"], check["found"], check["remedy"]});
  }
  return found;
}

}  // namespace

std::vector<Diagnosis> diagnose_system(const std::string& runtime, bool installed) {
  std::vector<Diagnosis> all = {diagnose_display(), diagnose_overrides(installed)};
  const char* stage = "wine";
  try {
    all.push_back(diagnose_wine());
    stage = "runtime";
    for (Diagnosis& one : diagnose_under_wine(runtime)) all.push_back(std::move(one));
  } catch (const Error& error) {
    all.push_back({stage, "not working", error.what()});
  }
  return all;
}

}  // namespace fp

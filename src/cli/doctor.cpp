// frameproof doctor: checks what a capture needs, and says how to mend what is wrong.
#include "cli/doctor.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/capture_flags.h"
#include "cli/output.h"
#include "format/standin_files.h"
#include "launch/installation.h"
#include "launch/program.h"
#include "launch/run_settings.h"
#include "launch/standin_swap.h"
#include "launch/twin.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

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
    for (Diagnosis& one : diagnose_system(settings.runtime, folder_ && is_installed(folder))) {
      all.push_back(std::move(one));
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
  bool json_ = false;
};

const Registration<Doctor> doctor_registration("doctor", "Check that this machine can capture");

}  // namespace
}  // namespace fp

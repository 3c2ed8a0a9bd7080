// frameproof install: leaves the stand-ins in a folder, for a program that something else starts.
#include <nlohmann/json.hpp>

#include "cli/command.h"
#include "launch/installation.h"
#include "launch/listeners.h"
#include "launch/program.h"
#include "launch/run_settings.h"
#include "launch/twin.h"
#include "report/output.h"
#include "report/seal_report.h"

#include "base/characters.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

class Install : public Command {
  void declare(Usage& usage) override {
    usage.positional("DIR", folder_, "The folder of the program that draws");
    usage.json_flag(json_);
    usage.example("install Game/Binaries/Win64");
  }

  ExitCode run() override {
    const fs::path folder = program_folder(folder_);
    const CaptureSettings settings = resolve_settings(gather_settings({}, folder));
    const fs::path standins = standins_folder();
    list_installation(folder);
    install(folder, standins);

    const fs::path spools = spool_folder_of_installation(folder);
    if (json_) {
      print_json({{"installed", folder.string()}, {"spools", spools.string()}});
      return ExitCode::Fine;
    }
    print_line(escaped(text("Installed in {}.", folder.string())));
    if (kThroughWine) {
      print_line(text("Start the program with WINEDLLOVERRIDES='{}'.", with_dll_overrides("")));
    }
    print_line(escaped(text("The capture key ({}) or `frameproof trigger` writes a spool to {}.",
                            settings.key, spools.string())));
    print_line("`frameproof seal SPOOL` makes a .frame file of it.");
    print_line(escaped("To undo this: frameproof uninstall " + shell_word(folder.string())));
    return ExitCode::Fine;
  }

  fs::path folder_;
  bool json_ = false;
};

const Registration<Install> install_registration("install",
                                                 "Put the tool beside a launcher's program");

}  // namespace
}  // namespace fp

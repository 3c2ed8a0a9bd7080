// frameproof install and uninstall: put the stand-ins in a folder whose program something else
// starts, and take them out.
#include "base/characters.h"
#include "cli/command.h"
#include "format/standin_files.h"
#include "launch/installation.h"
#include "launch/listeners.h"
#include "launch/program.h"
#include "launch/run_settings.h"
#include "launch/twin.h"
#include "report/output.h"
#include "report/seal_report.h"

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
    if (!settings.profile.empty())
      bad_input("only `run` and `capture` write a profile; take the setting 'profile' out");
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
};

const Registration<Install> install_registration("install",
                                                 "Put the tool beside a launcher's program");

class Uninstall : public Command {
  void declare(Usage& usage) override {
    usage.positional("DIR", folder_, "A folder that `install`, or a run that was killed, changed");
    usage.json_flag(json_);
    usage.example("uninstall Game/Binaries/Win64");
  }

  ExitCode run() override {
    const fs::path folder = program_folder(folder_);
    std::vector<std::string> restored;
    if (uninstall(folder)) restored.push_back(folder.string());
    // The run of a launcher reaches into subfolders.
    for (const fs::path& below : direct3d_folders_below(folder)) {
      if (fs::exists(below / kBookkeepingFolder) && uninstall(below)) {
        restored.push_back(below.string());
      }
    }

    if (json_) {
      print_json({{"restored", restored}});
      return ExitCode::Fine;
    }
    for (const std::string& name : restored) print_line(escaped(text("Restored {}.", name)));
    if (restored.empty()) print_line(escaped(text("Frameproof is not in {}.", folder.string())));
    if (const fs::path spools = folder / kDefaultSpoolFolder; fs::exists(spools)) {
      print_line(escaped(text("Your captures are still in {}.", spools.string())));
    }
    return ExitCode::Fine;
  }

  fs::path folder_;
};

const Registration<Uninstall> uninstall_registration("uninstall",
                                                     "Put a program's folder back as it was");

}  // namespace
}  // namespace fp

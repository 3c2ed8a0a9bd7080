// frameproof uninstall: puts a program's folder back as it was.
#include <nlohmann/json.hpp>

#include "cli/command.h"
#include "format/standin_files.h"
#include "launch/installation.h"
#include "launch/program.h"
#include "report/output.h"

#include "base/characters.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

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
  bool json_ = false;
};

const Registration<Uninstall> uninstall_registration("uninstall",
                                                     "Put a program's folder back as it was");

}  // namespace
}  // namespace fp

// frameproof seal: turns spools into .frame files.
#include "cli/command.h"
#include "cli/seal_and_tell.h"
#include "launch/process.h"
#include "launch/spool_folder.h"
#include "report/seal_report.h"
#include "store/frame_writer.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

fs::path unused_name_beside(fs::path spool) {
  if (spool.extension() == ".part") spool.replace_extension();
  fs::path name = fs::path(spool).replace_extension(".frame");
  if (fs::exists(name)) {
    bad_input("{} exists already; name the file to write with -o", name.string());
  }
  return name;
}

class Seal : public Command {
  void declare(Usage& usage) override {
    usage.positional("SPOOL", spool_, "A .spool or .spool.part file, which is left as it is");
    usage.option("-o,--output", "FILE", output_, "The file to write (beside the spool)");
    usage.json_flag(json_);
    usage.example("seal game/frameproof-captures/capture-312-1.spool -o game.frame");
  }

  ExitCode run() override {
    std::error_code ignored;
    if (fs::is_directory(spool_, ignored)) {
      const std::vector<fs::path> spools = spools_in(spool_, true);
      bad_input("{} is a folder; {}", spool_.string(),
                spools.empty() ? "it holds no spool"
                               : "name a spool in it, such as " + spools.back().string());
    }
    if (!fs::exists(spool_, ignored)) {
      bad_input("the spool {} was not found; check its path", spool_.string());
    }
    const fs::path output = output_ ? *output_ : unused_name_beside(spool_);
    if (fs::equivalent(spool_, output, ignored)) {
      bad_input("{} is the spool itself; give -o another name", output.string());
    }
    check_writable(output);
    const Interrupts interrupts;
    const std::vector files = {
        seal_and_tell({spool_, output}, [&] { return interrupts.count() > 0; })};
    if (json_) print_sealed_json(files);
    return sealed_exit_code(files);
  }

  fs::path spool_;
  std::optional<fs::path> output_;
};

const Registration<Seal> seal_registration("seal", "Turn a spool into a .frame file");

}  // namespace
}  // namespace fp

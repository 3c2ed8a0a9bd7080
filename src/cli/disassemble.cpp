// frameproof disassemble: the text of each shader in a folder.
#include "base/files.h"
#include "cli/command.h"
#include "engine/backends.h"
#include "format/setting_values.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

class Disassemble : public Command {
  void declare(Usage& usage) override {
    usage.positional("FOLDER", folder_,
                     "Each NAME.dxbc in it gets a NAME.dxbc.txt, or else a NAME.dxbc.error");
    usage.example("disassemble shaders");
  }

  ExitCode run() override {
    std::vector<fs::path> files;
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_, unreadable)) {
      if (lower_case(entry.path().extension().string()) == ".dxbc") files.push_back(entry.path());
    }
    if (files.empty()) bad_input("{} is not a folder with .dxbc files in it", folder_.string());

    ExitCode code = ExitCode::Fine;
    for (const fs::path& file : files) {
      const std::string bytecode = read_file(file);
      std::string content, extension = ".txt";
      try {
        content = default_backend().list(bytes_of_text(bytecode)).disassembly;
      } catch (const Error& error) {
        content = error.what();
        extension = ".error";
        code = ExitCode::Incomplete;
      }
      write_unflushed(fs::path(file) += extension, bytes_of_text(content));
    }
    return code;
  }

  fs::path folder_;
};

const Registration<Disassemble> disassemble_registration("disassemble",
                                                         "Disassemble a folder of shaders");

}  // namespace

}  // namespace fp

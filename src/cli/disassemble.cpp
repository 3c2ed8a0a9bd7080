// frameproof disassemble: the text of each shader in a folder.
#include <fstream>
#include <sstream>

#include "base/files.h"
#include "cli/command.h"
#include "engine/backends.h"
#include "engine/sealing.h"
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
    std::vector<std::string> bytecode;
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_, unreadable)) {
      if (lower_case(entry.path().extension().string()) != ".dxbc") continue;
      files.push_back(entry.path());
      bytecode.push_back(read_file(entry.path()));
    }
    if (files.empty()) bad_input("{} is not a folder with .dxbc files in it", folder_.string());

    std::vector<ByteView> shaders;
    shaders.reserve(bytecode.size());
    for (const std::string& each : bytecode) shaders.push_back(bytes_of_text(each));
    const std::vector<Disassembly> results = disassemble_shaders(default_backend(), shaders);
    ExitCode code = ExitCode::Fine;
    for (size_t i = 0; i < files.size(); ++i) {
      const bool failed = results[i].text.empty();
      const std::string& content = failed ? results[i].error : results[i].text;
      write_unflushed(files[i] += failed ? ".error" : ".txt", bytes_of_text(content));
      if (failed) code = ExitCode::Incomplete;
    }
    return code;
  }

  fs::path folder_;
};

const Registration<Disassemble> disassemble_registration("disassemble",
                                                         "Disassemble a folder of shaders");

}  // namespace

}  // namespace fp

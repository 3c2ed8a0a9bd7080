// frameproof disassemble: the text of each shader in a folder.
#include "base/files.h"
#include "cli/command.h"
#include "engine/backends.h"
#include "format/capture_settings.h"
#include "format/setting_values.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

std::optional<std::string_view> api_of_shader(const fs::path& file) {
  const std::string extension = lower_case(file.extension().string());
  if (extension == ".dxbc") return kDirect3dApi;
  return extension == ".spv" ? std::optional(kVulkanApi) : std::nullopt;
}

class Disassemble : public Command {
  void declare(Usage& usage) override {
    usage.positional("FOLDER", folder_,
                     "Each .dxbc or .spv file in it gets a FILE.txt, or else a FILE.error");
    usage.example("disassemble shaders");
  }

  ExitCode run() override {
    std::vector<fs::path> files;
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_, unreadable)) {
      if (api_of_shader(entry.path())) files.push_back(entry.path());
    }
    if (files.empty())
      bad_input("{} is not a folder with .dxbc or .spv files in it", folder_.string());

    ExitCode code = ExitCode::Fine;
    for (const fs::path& file : files) {
      const std::string bytecode = read_file(file);
      std::string content, extension = ".txt";
      try {
        content = backend_named(*api_of_shader(file)).list(bytes_of_text(bytecode)).disassembly;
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

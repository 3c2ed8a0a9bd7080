#include "cli/disassembler.h"

#include <cstdlib>
#include <cstring>

#include "base/error.h"
#include "launch/process.h"
#include "launch/scratch_folder.h"
#include "launch/twin.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

std::vector<Disassembly> ask_twin(std::span<const ByteView> shaders) {
  const ScratchFolder folder;
  const auto file = [&](size_t index, std::string_view extension) {
    return folder.path() / text("{}.dxbc{}", index, extension);
  };
  for (size_t i = 0; i < shaders.size(); ++i) write_unflushed(file(i, ""), shaders[i]);
  // Not run_windows_twin, which waits for every child: the captured program may still be running.
  output_of(windows_command({windows_half_file("frameproof.exe").string(), "disassemble",
                             windows_path(folder.path())}),
            {{"WINEDEBUG", "-all"}});

  std::vector<Disassembly> results;
  for (size_t i = 0; i < shaders.size(); ++i) {
    Disassembly& result =
        results.emplace_back(whole_file_text(file(i, ".txt")), whole_file_text(file(i, ".error")));
    if (result.text.empty() && result.error.empty()) {
      result.error = "frameproof.exe gave no answer under Wine";
    }
  }
  return results;
}

}  // namespace

std::vector<Disassembly> disassemble_shaders(std::span<const ByteView> shaders) {
  try {
    return ask_twin(shaders);
  } catch (const std::runtime_error& error) {
    return std::vector(shaders.size(), Disassembly{"", error.what()});
  }
}

}  // namespace fp

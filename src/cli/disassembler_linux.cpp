#include "cli/disassembler.h"

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "base/error.h"
#include "cli/disassembler_dxil.h"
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

std::vector<Disassembly> through_wine(std::span<const ByteView> shaders) {
  try {
    return shaders.empty() ? std::vector<Disassembly>() : ask_twin(shaders);
  } catch (const std::runtime_error& error) {
    return std::vector(shaders.size(), Disassembly{"", error.what()});
  }
}

// Null if there is none.
void* find_dxcompiler() {
  void* const library = dlopen("libdxcompiler.so", RTLD_NOW);
  return library ? dlsym(library, "DxcCreateInstance") : nullptr;
}

}  // namespace

std::vector<Disassembly> disassemble_shaders(std::span<const ByteView> shaders) {
  void* const create = std::ranges::any_of(shaders, is_dxil) ? find_dxcompiler() : nullptr;
  const auto is_for_wine = [&](ByteView shader) { return !create || !is_dxil(shader); };
  std::vector<ByteView> for_wine;
  std::ranges::copy_if(shaders, std::back_inserter(for_wine), is_for_wine);
  std::vector<Disassembly> answers = through_wine(for_wine);

  std::vector<Disassembly> results;
  auto answer = answers.begin();
  for (const ByteView shader : shaders) {
    Disassembly& result = results.emplace_back(
        is_for_wine(shader) ? std::move(*answer++) : disassemble_dxil(create, shader));
    if (result.text.empty() && !create && is_dxil(shader)) {
      result.error = "there is no libdxcompiler.so, and under Wine: " + result.error;
    }
  }
  return results;
}

}  // namespace fp

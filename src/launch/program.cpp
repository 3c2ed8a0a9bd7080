#include "launch/program.h"

#include <algorithm>
#include <deque>
#include <fstream>

#include "base/error.h"
#include "format/capture_settings.h"
#include "format/setting_values.h"
#include "format/standin_files.h"
#include "launch/executable.h"
#include "launch/native_program.h"
#include "launch/this_process.h"
#include "launch/twin.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

constexpr int kDeepestFolder = 4;
constexpr size_t kMostEntriesSearched = 50'000;

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool has_extension(const fs::path& path, std::string_view extension) {
  return lower_case(path.extension().string()) == extension;
}

bool holds_direct3d_program(const fs::path& folder) {
  std::vector<fs::path> programs;
  std::vector<fs::path> libraries;
  std::error_code ignored;
  for (const fs::path& file : fs::directory_iterator(folder, ignored)) {
    const bool is_program = has_extension(file, ".exe");
    if ((is_program || has_extension(file, ".dll")) && is_file(file) &&
        executable_kind(file) == ExecutableKind::X64) {
      (is_program ? programs : libraries).push_back(file);
    }
  }
  const auto mentions = [](const fs::path& file) { return file_mentions(file, "d3d12"); };
  return !programs.empty() &&
         (std::ranges::any_of(programs, mentions) || std::ranges::any_of(libraries, mentions));
}

fs::path locate(const std::string& word) {
  // As in a Linux shell, a bare name means the PATH first, unless it names a Windows program here.
  for (const std::string& name : {word, word + ".exe"}) {
    if (is_file(name) && executable_kind(name) != ExecutableKind::NotWindows) return name;
  }
  if (const auto found = find_on_path(word)) return *found;
  std::error_code error;
  const fs::file_status status = fs::status(word, error);
  if (fs::is_directory(status)) bad_input("{} is a folder; name the program in it", word);
  if (!fs::exists(status)) bad_input("the program {} was not found; check its path", word);
  if (!is_file(word) || !std::ifstream(fs::path(word))) {
    bad_input("the program {} cannot be read; check that it is a file that you may read", word);
  }
  return word;
}

// The first such word is the program: later ones are its arguments.
std::optional<size_t> index_of_windows_program(const std::vector<std::string>& words) {
  for (size_t i = 1; kThroughWine && i < words.size(); ++i) {
    if (is_file(words[i]) && executable_kind(words[i]) != ExecutableKind::NotWindows) return i;
  }
  return std::nullopt;
}

// Proton is also given addresses, such as link2ea://launchgame/1. Steam shows no message, so the
// game must start even if nothing can be found.
Program game_with_no_executable(const std::vector<std::string>& words, const fs::path& given) {
  const fs::path folder = fs::weakly_canonical(fs::absolute(given));
  Program program{.executable = folder / folder.filename(),
                  .command = words,
                  .folders = direct3d_folders_below(folder),
                  .wrapped = true};
  if (holds_direct3d_program(folder)) program.folders.insert(program.folders.begin(), folder);
  return program;
}

// A command that names no Windows program.
Program linux_program(const std::vector<std::string>& words, const fs::path& file, bool vulkan) {
  Program program{.executable = fs::absolute(file),
                  .arguments = {words.begin() + 1, words.end()},
                  .command = words,
                  .native = true,
                  .vulkan = vulkan};
  program.command[0] = program.executable.string();
  return program;
}

void refuse_missing_program(const std::vector<std::string>& words) {
  for (size_t i = 1; kThroughWine && i < words.size(); ++i) {
    if (has_extension(words[i], ".exe") && !is_file(words[i]))
      bad_input("the program {} was not found; check its path", words[i]);
  }
}

// Wine makes Vulkan of Direct3D 12 too, so that comes first wherever it is mentioned.
bool uses_only_vulkan(const fs::path& executable) {
  const fs::path folder = executable.parent_path();
  return file_mentions(executable, "vulkan-1.dll") && !holds_direct3d_program(folder) &&
         direct3d_folders_below(folder).empty();
}

}  // namespace

fs::path program_folder(const fs::path& path) {
  if (is_file(path) && has_extension(path, ".exe")) {
    return fs::canonical(fs::absolute(path).parent_path());
  }
  std::error_code ignored;
  if (!fs::is_directory(path, ignored)) {
    bad_input("{} is not a folder; name the one that holds the program", path.string());
  }
  return fs::canonical(path);
}

std::vector<fs::path> direct3d_folders_below(const fs::path& folder) {
  std::vector<fs::path> found;
  std::deque<std::pair<fs::path, int>> waiting = {{folder, 0}};
  std::error_code ignored;
  for (size_t searched = 0; !waiting.empty() && searched < kMostEntriesSearched;
       waiting.pop_front()) {
    const auto& [parent, depth] = waiting.front();
    // A copy of Windows, such as a Wine prefix holds, is never touched.
    if (find_ignoring_case(parent, "system32") || find_ignoring_case(parent, "kernel32.dll")) {
      continue;
    }
    if (depth > 0 && holds_direct3d_program(parent)) found.push_back(parent);
    for (const fs::directory_entry& entry : fs::directory_iterator(parent, ignored)) {
      ++searched;
      if (depth < kDeepestFolder && entry.is_directory(ignored) && !entry.is_symlink(ignored) &&
          !entry.path().filename().string().starts_with('.')) {
        waiting.emplace_back(entry.path(), depth + 1);
      }
    }
  }
  return found;
}

Program find_program(const std::vector<std::string>& words, std::string_view api) {
  const fs::path first = locate(words[0]);
  if (is_native_program(first)) return linux_program(words, first, api == kVulkanApi);
  const bool wrapped = executable_kind(first) == ExecutableKind::NotWindows;
  if (wrapped && (has_extension(first, ".exe") || !find_on_path(words[0]))) {
    bad_input("{} is not a Windows program; give the path of a 64-bit .exe", words[0]);
  }
  const std::optional<size_t> found = wrapped ? index_of_windows_program(words) : 0;
  if (!found) {
    const std::string game = variable("STEAM_COMPAT_INSTALL_PATH");
    Program of_steam = game.empty() ? Program{} : game_with_no_executable(words, game);
    if (!game.empty() && (api.empty() ? !of_steam.folders.empty() : api == kDirect3dApi))
      return of_steam;
    if (game.empty()) refuse_missing_program(words);
    if (kThroughWine && api != kDirect3dApi) return linux_program(words, first, true);
    bad_input(
        "{} is not a Windows program, and its arguments name none; give the path of an .exe, or of "
        "a Linux program that is linked to vkd3d-proton",
        words[0]);
  }
  const size_t index = *found;

  Program program{.wrapped = wrapped};
  // Windows looks for DLLs beside the name that it was given, even if that is a link.
  const fs::path named = fs::absolute(wrapped ? fs::path(words[index]) : first);
  const fs::path folder = fs::canonical(named.parent_path());
  program.executable = folder / named.filename();
  program.arguments.assign(words.begin() + static_cast<ptrdiff_t>(index) + 1, words.end());

  program.command = words;
  if (!wrapped) program.command[0] = program.executable.string();
  program.vulkan = api.empty() ? uses_only_vulkan(program.executable) : api == kVulkanApi;
  if (program.vulkan) return program;

  const ExecutableKind kind = executable_kind(program.executable);
  if (kind == ExecutableKind::X64 || (wrapped && holds_direct3d_program(folder))) {
    program.folders.push_back(folder);
  }
  if (wrapped || kind != ExecutableKind::X64 || !file_mentions(program.executable, "d3d12.dll")) {
    for (fs::path& below : direct3d_folders_below(folder))
      program.folders.push_back(std::move(below));
  }
  if (program.folders.empty()) {
    bad_input("{} is {}; only 64-bit x86 programs can be captured", words[index],
              kind == ExecutableKind::X86 ? "a 32-bit program" : "built for another processor");
  }
  return program;
}

std::vector<std::string> hooked_command(const Program& program) {
  std::vector<std::string> command = program.command;
  if (program.native || program.wrapped) return command;
  if (program.vulkan) return windows_command(std::move(command));
  windows_half_file("standins/frameproof-hook.dll");
  command.insert(command.begin(), windows_half_file("standins/frameproof-start.exe").string());
  return windows_command(std::move(command));
}

}  // namespace fp

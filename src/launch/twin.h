// Finds the Windows half of the tool, and reaches it from Linux through Wine.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash.h"
#include "launch/this_process.h"

namespace fp {

// Where an installation on Linux keeps all but this executable.
std::filesystem::path installed_libraries();

// One that goes into Linux programs. Throws an Error that says how to get it if it is absent.
std::filesystem::path linux_library(std::string_view name);

// A file of the Windows half, as "frameproof.exe" or "standins/d3d12.dll". The half is the folder
// that FRAMEPROOF_WINDOWS_DIR names, or else this executable's own, the installed one, or in a
// build tree ../../windows/bin. Throws an Error that says how to get the file if it is absent.
std::filesystem::path windows_half_file(std::string_view name);

// A Windows program that comes with the tool, as "particles.exe". Throws an Error if it is absent.
std::filesystem::path sample_file(std::string_view name);

// The folder that holds both stand-in DLLs.
std::filesystem::path standins_folder();

// An absolute path as a Windows program names it: under Wine, /a/b is Z:\a\b.
std::string windows_path(const std::filesystem::path& path);

// The command that runs a Windows program, given as its path and arguments. On Linux it starts with
// the program that WINE names, or wine.
std::vector<std::string> windows_command(std::vector<std::string> program);

// `existing`, a value of WINEDLLOVERRIDES, plus what lets Wine load our DLLs and other runtimes.
std::string with_dll_overrides(std::string_view existing);

// Whether such a value has Wine try a program's own copy of `dll`, as "dxgi", first.
bool prefers_native(std::string_view overrides, std::string_view dll);

// What frameproof.exe needs under Wine, on top of this process's environment.
Environment twin_environment();

}  // namespace fp

// Works out, from what follows `--`, what to start and which folders need the stand-ins.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace fp {

struct Program {
  std::filesystem::path executable;  // Absolute. A Windows program is this, whatever starts it.
  std::vector<std::string> arguments;
  std::vector<std::string> command;
  // Its own folder, and if it may be a launcher, those below that hold Direct3D 12 programs.
  std::vector<std::filesystem::path> folders;
  // Another command starts it, such as Proton's, so the hook cannot get in at its start.
  bool wrapped = false;
  bool native = false;  // It is a Linux program, and needs no folder changed.
  bool vulkan = false;  // The layer captures it, and needs no folder changed either.
};

// `words` is a Windows or Linux program and its arguments, or a Linux command that names the first,
// as Steam's %command% does. With no `api`, the program's files tell. Throws an Error that names
// the cause if the tool cannot be loaded into it.
Program find_program(const std::vector<std::string>& words, std::string_view api = {});

// The command that starts a Windows program with the hook in it, unless it is wrapped.
std::vector<std::string> hooked_command(const Program& program);

// The absolute folder that `path` names, or that holds the .exe that it names.
std::filesystem::path program_folder(const std::filesystem::path& path);

// The folders below `folder` that hold a 64-bit program and a mention of Direct3D 12.
std::vector<std::filesystem::path> direct3d_folders_below(const std::filesystem::path& folder);

}  // namespace fp

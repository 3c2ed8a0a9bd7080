// Gathers the settings of a run, and hands them to the stand-ins.
#pragma once

#include <filesystem>

#include "format/setting_keys.h"
#include "launch/program.h"
#include "launch/this_process.h"

namespace fp {

// Flags come before the environment, and that before the frameproof.toml beside the program. The
// result has been checked, and its paths are absolute.
Settings gather_settings(const Settings& flags, const std::filesystem::path& program_folder,
                         const Program& program = {});

// Steam runs Proton in a container, which sees only the folders that it is told of. That of
// the rules in `added` is among them.
void share_with_container(std::vector<std::string> folders, Environment& added);

// What to add to the program's environment.
Environment standin_environment(const Settings& settings,
                                const std::filesystem::path& spool_folder);

}  // namespace fp

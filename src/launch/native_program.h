// Linux programs that are linked to vkd3d-proton's library, and how the stand-in gets into them.
#pragma once

#include "format/setting_keys.h"
#include "launch/this_process.h"

namespace fp {

bool is_native_program(const std::filesystem::path& file);

// The library that --runtime names for such a program, as a file or its folder.
std::filesystem::path native_runtime(const Setting& setting);

// What to add to its environment.
Environment native_environment(const Settings& settings, const std::filesystem::path& spool_folder);

}  // namespace fp

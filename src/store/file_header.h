// Tells from a file's first bytes whether it is a whole capture that this version can read.
#pragma once

#include <filesystem>

namespace fp {

// Throws an Error that names the cause if it is not. SQLite's own messages do not tell them apart.
void check_file_header(const std::filesystem::path& path);

}  // namespace fp

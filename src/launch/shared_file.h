// A file in this process's memory, which is true however the process ends.
#pragma once

#include <filesystem>

namespace fp {

// The file is made if need be, and stays mapped. Null if that fails.
void* map_shared_file(const std::filesystem::path& path, size_t size);

}  // namespace fp

// Exchanges a folder's own d3d12.dll and dxgi.dll for the stand-ins, and back. A file of the user's
// is only ever renamed, so either function can finish what a crash cut short. The caller keeps
// other processes out.
#pragma once

#include <filesystem>

namespace fp {

bool is_standin(const std::filesystem::path& file);

// `standins` is the folder that holds ours. The bookkeeping folder must exist.
void swap_in(const std::filesystem::path& folder, const std::filesystem::path& standins);

// Whether there was anything to do.
bool swap_out(const std::filesystem::path& folder);

}  // namespace fp

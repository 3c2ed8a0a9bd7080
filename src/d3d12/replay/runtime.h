// Loads a Direct3D 12 runtime into this process.
#pragma once

#include <filesystem>

#include "d3d12/api/com.h"

namespace fp {

// A device on the default adapter. `folder` holds the runtime's DLLs, or is empty for the system's.
// From then on a crash of the process ends it with the exit code of a failed runtime.
Com<ID3D12Device> open_runtime(const std::filesystem::path& folder, bool with_dred);

}  // namespace fp

// How the layer gets into a Vulkan program. Nothing is installed: a manifest in the spool folder
// names it, and the environment names that.
#pragma once

#include "format/setting_keys.h"
#include "launch/this_process.h"

namespace fp {

constexpr std::string_view kLayerName = "VK_LAYER_FRAMEPROOF_capture";

// The driver's manifest that --runtime names, as an absolute path. Throws an Error if it is none.
std::filesystem::path driver_manifest(std::string_view source, const std::string& typed);

// What has Vulkan's loader use that driver alone.
Environment driver_environment(const std::filesystem::path& manifest);

// Throws an Error if it is missing.
std::filesystem::path layer_library();

// Writes the manifest, and gives what to add to the program's environment.
Environment layer_environment(const Settings& settings, const std::filesystem::path& spool_folder);

}  // namespace fp

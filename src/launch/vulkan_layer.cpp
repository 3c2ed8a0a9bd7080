#include "launch/vulkan_layer.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/files.h"
#include "format/standin_files.h"
#include "launch/executable.h"
#include "launch/run_settings.h"
#include "launch/twin.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

// Ours comes first, which is nearest to the program.
void put_in_front(Environment& added, const std::string& name, const std::string& entry) {
  const std::string others = variable(name);
  added[name] = others.empty() ? entry : text("{}{}{}", entry, kThroughWine ? ':' : ';', others);
}

void write_layer_manifest(const fs::path& file, const fs::path& library) {
  const nlohmann::json manifest{
      {"file_format_version", "1.2.0"},
      {"layer",
       {{"name", kLayerName},
        {"type", "GLOBAL"},
        {"library_path", library.string()},
        {"api_version", "1.4.0"},
        {"implementation_version", "1"},
        {"functions", {{"vkNegotiateLoaderLayerInterfaceVersion", "FrameproofNegotiate"}}},
        {"description", "Frameproof"}}}};
  write_unflushed(file, bytes_of_text(manifest.dump()));
}

}  // namespace

fs::path driver_manifest(std::string_view source, const std::string& typed) {
  if (std::error_code ignored;
      !fs::is_regular_file(typed, ignored) || is_elf(typed) || !file_mentions(typed, "\"icd\"")) {
    bad_input("for Vulkan, {} must name a driver's manifest, such as lvp_icd.json, and {} is none",
              source, typed);
  }
  return fs::absolute(typed);
}

Environment driver_environment(const fs::path& manifest) {
  // Loaders before 1.3.207 know only the second.
  return {{"VK_DRIVER_FILES", manifest.string()}, {"VK_ICD_FILENAMES", manifest.string()}};
}

fs::path layer_library() {
  return kThroughWine ? linux_library("libframeproof-vulkan.so")
                      : windows_half_file("standins/frameproof-vulkan.dll");
}

Environment layer_environment(const Settings& settings, const fs::path& spool_folder) {
  const fs::path library = layer_library();
  if (kThroughWine && spool_folder.string().contains(':'))
    bad_input("Vulkan cannot find a layer in {}, since its path has a colon; give --folder",
              spool_folder.string());
  const fs::path folder = spool_folder / "layer";
  fs::create_directory(folder);
  write_layer_manifest(folder / "frameproof.json", library);

  Environment added = settings_as_environment(settings);
  added[kSpoolFolderVariable] = spool_folder.string();
  const std::string driver = added[setting_variable("runtime")];
  if (!driver.empty()) added.merge(driver_environment(driver));
  // The loader ignores the second while the first is set.
  put_in_front(added, variable("VK_LAYER_PATH").empty() ? "VK_ADD_LAYER_PATH" : "VK_LAYER_PATH",
               folder.string());
  put_in_front(added, "VK_INSTANCE_LAYERS", std::string(kLayerName));
  if (resolve_settings(settings).debug_layer) {
    added["VK_INSTANCE_LAYERS"] += text("{}VK_LAYER_KHRONOS_validation", kThroughWine ? ':' : ';');
  }
  share_with_container({spool_folder.string(), library.parent_path().string()}, added);
  return added;
}

}  // namespace fp

#include <dlfcn.h>

#include "base/error.h"
#include "vulkan/replay/runtime.h"

namespace fp::vk {

PFN_vkGetInstanceProcAddr load_vulkan() {
  void* const library = dlopen("libvulkan.so.1", RTLD_NOW);
  void* const function = library ? dlsym(library, "vkGetInstanceProcAddr") : nullptr;
  if (!function) runtime_failed("cannot load Vulkan: {}; install its loader", dlerror());
  return reinterpret_cast<PFN_vkGetInstanceProcAddr>(function);
}

}  // namespace fp::vk

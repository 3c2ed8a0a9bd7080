#include <windows.h>

#include "base/error.h"
#include "vulkan/replay/runtime.h"

namespace fp::vk {

PFN_vkGetInstanceProcAddr load_vulkan() {
  const HMODULE library = LoadLibraryW(L"vulkan-1.dll");
  const FARPROC function = library ? GetProcAddress(library, "vkGetInstanceProcAddr") : nullptr;
  if (!function) runtime_failed("cannot load vulkan-1.dll; install a driver for Vulkan");
  return reinterpret_cast<PFN_vkGetInstanceProcAddr>(reinterpret_cast<void (*)()>(function));
}

}  // namespace fp::vk

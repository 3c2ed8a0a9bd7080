// What the layer's library exports: one function for Vulkan's loader, and two for the C header.
#include "vulkan/intercept/hooks.h"

#ifdef _WIN32
#include <windows.h>
#define FP_EXPORTED extern "C" __declspec(dllexport)
#else
#include <dlfcn.h>
#define FP_EXPORTED extern "C" __attribute__((visibility("default")))
#endif

#include <vulkan/vk_layer.h>

namespace {

// The loader would unload it with the last instance, and keeps its names from the program.
void stay_loaded() {
  static const char anchor = 0;
#ifdef _WIN32
  HMODULE module = nullptr;
  GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                     &anchor, &module);
#else
  Dl_info own{};
  if (dladdr(&anchor, &own))
    dlopen(own.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL | RTLD_NODELETE);
#endif
}

}  // namespace

FP_EXPORTED VkResult VKAPI_CALL FrameproofNegotiate(VkNegotiateLayerInterface* offer) {
  constexpr uint32_t kInterface = 2;
  if (offer->loaderLayerInterfaceVersion < kInterface || !fp::vk::Session::of_process())
    return VK_ERROR_INITIALIZATION_FAILED;
  stay_loaded();
  offer->loaderLayerInterfaceVersion = kInterface;
  offer->pfnGetInstanceProcAddr = fp::vk::hook::GetInstanceProcAddr;
  offer->pfnGetDeviceProcAddr = fp::vk::hook::GetDeviceProcAddr;
  offer->pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}

FP_EXPORTED int FrameproofBeginCapture() { return fp::vk::hook::session().begin(); }
FP_EXPORTED int FrameproofEndCapture() { return fp::vk::hook::session().end(); }

// Stands for nvapi64.dll and amdxc64.dll, which reach into a device and crash on any but the
// runtime's own.
#include "scene.h"

namespace {

void reach_into(IUnknown* device) {
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, *reinterpret_cast<wchar_t**>(device),
                     &module);
  if (GetProcAddress(module, "FrameproofStandin")) std::abort();
}

int set_sleep_mode(IUnknown* device) {
  reach_into(device);
  return 0;
}

int add_up(float a, int b, float c, int d, int e) { return static_cast<int>(a + c) + b + d + e; }

}  // namespace

extern "C" __declspec(dllexport) void* nvapi_QueryInterface(unsigned id) {
  if (id == 1) return reinterpret_cast<void*>(set_sleep_mode);
  return id == 2 ? reinterpret_cast<void*>(add_up) : nullptr;
}

extern "C" __declspec(dllexport) HRESULT AmdExtD3DCreateInterface(IUnknown* device, REFIID,
                                                                  void**) {
  reach_into(device);
  return S_OK;
}

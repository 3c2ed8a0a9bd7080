// Looks NVAPI's functions up before it loads d3d12.dll by the path that it is given, or after that
// with no path. Then it gives NVAPI and AGS its device.
#include "scene.h"

namespace {

template <class Function>
Function exported(const char* library, const char* name) {
  return reinterpret_cast<Function>(
      reinterpret_cast<void*>(GetProcAddress(LoadLibraryA(library), name)));
}

}  // namespace

int main(int count, char** words) {
  const char* const runtime = count > 1 ? words[1] : "d3d12.dll";
  if (count == 1) LoadLibraryA(runtime);
  const auto ask = exported<void* (*)(unsigned)>("nvapi64.dll", "nvapi_QueryInterface");
  const auto set_sleep_mode = reinterpret_cast<int (*)(IUnknown*)>(ask(1));
  const auto add_up = reinterpret_cast<int (*)(float, int, float, int, int)>(ask(2));
  const Scene scene(exported<PFN_D3D12_CREATE_DEVICE>(runtime, "D3D12CreateDevice"),
                    exported<decltype(&CreateDXGIFactory1)>("dxgi.dll", "CreateDXGIFactory1"));
  const auto create =
      exported<HRESULT (*)(IUnknown*, REFIID, void**)>("amdxc64.dll", "AmdExtD3DCreateInterface");
  Com<IUnknown> extension;
  std::printf("NVAPI %d, sum %d, unknown %d, AGS %#lx\n", set_sleep_mode(scene.device.get()),
              add_up(1, 20, 300, 4000, 50000), ask(3) != nullptr,
              create(scene.device.get(), extension.iid(), extension.out()));
  scene.show(scene.open_window().get(), 1);
}

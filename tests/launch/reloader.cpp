// Loads, uses and frees Direct3D's DLLs twice, as a program that first probes for support does.
#include "scene.h"

namespace {

template <class Function>
Function find(HMODULE module, const char* name) {
  return reinterpret_cast<Function>(reinterpret_cast<void*>(GetProcAddress(module, name)));
}

}  // namespace

int main() {
  for (int round = 0; round < 2; ++round) {
    const HMODULE d3d12 = LoadLibraryW(L"d3d12.dll");
    const HMODULE dxgi = LoadLibraryW(L"dxgi.dll");
    const D3D12_ROOT_SIGNATURE_DESC empty{};
    ID3DBlob* blob = nullptr;
    must(find<PFN_D3D12_SERIALIZE_ROOT_SIGNATURE>(d3d12, "D3D12SerializeRootSignature")(
        &empty, D3D_ROOT_SIGNATURE_VERSION_1, &blob, nullptr));
    blob->Release();
    std::printf("same module %d\n", GetModuleHandleW(L"d3d12.dll") == d3d12);
    {
      const Scene scene(find<PFN_D3D12_CREATE_DEVICE>(d3d12, MAKEINTRESOURCEA(101)),
                        find<decltype(&CreateDXGIFactory1)>(dxgi, "CreateDXGIFactory1"));
      const auto chain = scene.open_window();
      for (int frame = 1; frame <= 2; ++frame) scene.show(chain.get(), 2 * round + frame);
      scene.wait();
    }
    FreeLibrary(dxgi);
    FreeLibrary(d3d12);
  }
}

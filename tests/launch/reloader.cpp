// Loads, uses and frees Direct3D's DLLs twice, as a program that first probes for support does.
// With the argument "system" it names them by their full paths. With "shimmed" it first does what
// Windows' compatibility shims do.
#include <string>

#include "scene.h"

namespace {

template <class Function>
Function find(HMODULE module, const char* name) {
  return reinterpret_cast<Function>(reinterpret_cast<void*>(GetProcAddress(module, name)));
}

}  // namespace

int main(int count, char** words) {
  const std::string way = count > 1 ? words[1] : "";
  const std::wstring folder = way == "system" ? L"C:\\windows\\system32\\" : L"";
  if (way == "shimmed") {
    static constexpr char kQuirk[] = "a quirk";
    find<void (*)(size_t, const char*)>(LoadLibraryW(L"dxgi.dll"), "SetAppCompatStringPointer")(
        sizeof kQuirk, kQuirk);
    std::printf("loaded early %d\n", GetModuleHandleW(L"d3d12.dll") != nullptr);
    std::fflush(stdout);
  }
  for (int round = 0; round < 2; ++round) {
    const HMODULE d3d12 = LoadLibraryW((folder + L"d3d12.dll").c_str());
    const HMODULE dxgi = LoadLibraryW((folder + L"dxgi.dll").c_str());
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

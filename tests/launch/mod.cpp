// A mod's dxgi.dll, with three exports. As ReShade does, it passes calls on only if its file's
// name, less the extension, is that of the system's DLL. With MOD_RECORDS set it is also a
// recorder, which hooks the runtime's own Present as OBS does.
#include <filesystem>

#include "../faulty/hook.h"
#include "scene.h"

namespace {

bool has_the_systems_name() {
  HMODULE self = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, L"an address in this DLL", &self);
  wchar_t path[MAX_PATH]{};
  GetModuleFileNameW(self, path, MAX_PATH);
  return lstrcmpiW(std::filesystem::path(path).stem().c_str(), L"dxgi") == 0;
}

void say(const char* first, const char* second = "") {
  std::printf("%s%s\n", first, second);
  std::fflush(stdout);
}

HMODULE module_of_class(IUnknown* object) {
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, *reinterpret_cast<wchar_t**>(object),
                     &module);
  return module;
}

HMODULE runtime = nullptr;  // Whose queue the swap chain was made with.

using Present = Hook<&IDXGISwapChain::Present>;
HRESULT present(IDXGISwapChain* chain, UINT interval, UINT flags) {
  Com<ID3D12Device> device;
  Com<ID3D12Resource> buffer;
  must(chain->GetDevice(device.iid(), device.out()));
  must(chain->GetBuffer(0, buffer.iid(), buffer.out()));
  if (module_of_class(device.get()) == runtime && module_of_class(buffer.get()) == runtime)
    say("the recorder got its own device and buffer");
  return Present::real(chain, interval, flags);
}

void record_swap_chains(IDXGIFactory2* factory) {
  using Create = Hook<&IDXGIFactory2::CreateSwapChainForHwnd>;
  Create::install(factory, [](auto* self, IUnknown* queue, HWND window, auto* desc, auto* full,
                              auto* output, IDXGISwapChain1** chain) {
    const HRESULT result = Create::real(self, queue, window, desc, full, output, chain);
    runtime = module_of_class(queue);
    if (SUCCEEDED(result)) Present::install(*chain, present);
    return result;
  });
}

}  // namespace

extern "C" HRESULT mod_CreateDXGIFactory2(UINT flags, REFIID iid, void** factory) {
  if (!has_the_systems_name()) return E_NOTIMPL;
  const HMODULE system = LoadLibraryW(L"C:\\windows\\system32\\dxgi.dll");
  const auto create = reinterpret_cast<decltype(&mod_CreateDXGIFactory2)>(
      reinterpret_cast<void*>(GetProcAddress(system, "CreateDXGIFactory2")));
  const HRESULT result = create(flags, iid, factory);
  if (SUCCEEDED(result) && std::getenv("MOD_RECORDS"))
    record_swap_chains(fp::query<IDXGIFactory2>(static_cast<IUnknown*>(*factory)).get());
  return result;
}

extern "C" HRESULT mod_CreateDXGIFactory1(REFIID iid, void** factory) {
  say("the mod ran");
  return mod_CreateDXGIFactory2(0, iid, factory);
}

extern "C" void mod_SetAppCompatStringPointer(size_t, const char* text) {
  say("the mod was told: ", text);
}

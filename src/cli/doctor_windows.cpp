// Checks that the runtime loads, and makes a device on the default adapter.
// clang-format off
#include "d3d12/api/com.h"
#include <dxgi1_4.h>
// clang-format on

#include <filesystem>

#include "base/text.h"
#include "cli/doctor.h"
#include "launch/handle_windows.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

template <class Function>
Function find_function(HMODULE module, const char* name) {
  return reinterpret_cast<Function>(reinterpret_cast<void*>(GetProcAddress(module, name)));
}

std::string adapter_name(HMODULE dxgi, ID3D12Device& device) {
  const auto create = find_function<decltype(&CreateDXGIFactory1)>(dxgi, "CreateDXGIFactory1");
  Com<IDXGIFactory4> factory;
  Com<IDXGIAdapter> adapter;
  DXGI_ADAPTER_DESC description{};
  LUID luid{};
  device.GetAdapterLuid(&luid);
  if (!create || FAILED(create(factory.iid(), factory.out())) ||
      FAILED(factory->EnumAdapterByLuid(luid, adapter.iid(), adapter.out())) ||
      FAILED(adapter->GetDesc(&description))) {
    return "one that DXGI does not name";
  }
  return to_utf8(reinterpret_cast<const char16_t*>(description.Description));
}

}  // namespace

std::vector<Diagnosis> diagnose_system(const std::string& runtime, bool /*installed*/) {
  wchar_t system[MAX_PATH]{};
  GetSystemDirectoryW(system, MAX_PATH);
  const fs::path folder = runtime.empty() ? fs::path(system) : fs::path(runtime);
  const fs::path dxgi_folder = fs::exists(folder / "dxgi.dll") ? folder : fs::path(system);
  const HMODULE dxgi = LoadLibraryW((dxgi_folder / "dxgi.dll").c_str());
  if (!runtime.empty()) LoadLibraryW((folder / "d3d12core.dll").c_str());

  const fs::path path = folder / "d3d12.dll";
  const HMODULE d3d12 = LoadLibraryW(path.c_str());
  const auto create =
      d3d12 ? find_function<PFN_D3D12_CREATE_DEVICE>(d3d12, "D3D12CreateDevice") : nullptr;
  if (!create) {
    const std::string cause = last_error_text();
    return {{"runtime", text("{} could not be loaded: {}", path.string(), cause),
             "use Windows 10 or later, or Wine 10 or later, or name a runtime with --runtime"}};
  }

  const Diagnosis loaded{"runtime", path.string(), ""};
  Com<ID3D12Device> device;
  const HRESULT result = create(nullptr, D3D_FEATURE_LEVEL_11_0, device.iid(), device.out());
  if (SUCCEEDED(result)) return {loaded, {"adapter", adapter_name(dxgi, *device.get()), ""}};
  return {
      loaded,
      {"adapter", text("no device could be made (error {:#010x})", static_cast<uint32_t>(result)),
       "install a driver with Direct3D 12; under Wine, one with Vulkan, such as Mesa's"}};
}

}  // namespace fp

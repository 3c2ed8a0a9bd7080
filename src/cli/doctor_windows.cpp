// Checks that the runtime loads, and makes a device on the default adapter.
// clang-format off
#include "d3d12/api/com.h"
#include <dxgi1_4.h>
// clang-format on

#include "base/error.h"
#include "cli/doctor.h"
#include "d3d12/replay/runtime.h"

namespace fp {
namespace {

std::string adapter_name(ID3D12Device& device) {
  // By its name alone, which finds the one that the runtime has loaded.
  const FARPROC entry = GetProcAddress(LoadLibraryW(L"dxgi.dll"), "CreateDXGIFactory1");
  const auto create =
      reinterpret_cast<decltype(&CreateDXGIFactory1)>(reinterpret_cast<void*>(entry));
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
  try {
    const Com<ID3D12Device> device = open_runtime(runtime, false);
    return {{"runtime", runtime.empty() ? "the system's d3d12.dll" : runtime, ""},
            {"adapter", adapter_name(*device.get()), ""}};
  } catch (const Error& error) {
    return {{"runtime", error.what(),
             "install a driver with Direct3D 12, or under Wine one with Vulkan, such as Mesa's"}};
  }
}

}  // namespace fp

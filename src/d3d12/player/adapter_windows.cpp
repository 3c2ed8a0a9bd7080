// clang-format off
#include "d3d12/api/com.h"
#include <dxgi1_4.h>
// clang-format on

#include "base/text.h"
#include "d3d12/player/adapter.h"

namespace fp {

Adapter describe_dxgi_adapter(IUnknown* adapter) {
  const auto dxgi = adapter ? query<IDXGIAdapter1>(adapter) : Com<IDXGIAdapter1>();
  DXGI_ADAPTER_DESC1 desc{};
  if (!dxgi || FAILED(dxgi->GetDesc1(&desc))) return {};
  Adapter described{to_utf8(reinterpret_cast<const char16_t*>(desc.Description)), "", desc.VendorId,
                    desc.DeviceId, (desc.Flags & DXGI_ADAPTER_FLAG_SOFTWARE) != 0};
  LARGE_INTEGER version{};
  if (SUCCEEDED(dxgi->CheckInterfaceSupport(Com<IDXGIDevice>::iid(), &version))) {
    described.driver = text("{}.{}.{}.{}", HIWORD(version.HighPart), LOWORD(version.HighPart),
                            HIWORD(version.LowPart), LOWORD(version.LowPart));
  }
  return described;
}

std::string system_runtime_name() {
  const FARPROC entry = GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version");
  if (!entry) return "system";
  return text("system (Wine {})",
              reinterpret_cast<const char* (*)()>(reinterpret_cast<void*>(entry))());
}

}  // namespace fp

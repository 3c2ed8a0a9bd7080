#include "d3d12/replay/runtime.h"

#include "base/error.h"
#include "format/setting_values.h"

namespace fp {

HRESULT create_in_proton_core(PFN_D3D12_GET_INTERFACE get_interface, IUnknown* adapter,
                              void** device) {
  constexpr CLSID kCore{
      0xed53efad, 0xda21, 0x4d96, {0xa1, 0xbc, 0xe7, 0x34, 0xe0, 0x78, 0x87, 0x9c}};
  constexpr IID kCoreInterface{
      0x18da885c, 0xa7b5, 0x464e, {0xa1, 0x21, 0xcc, 0xb7, 0x5d, 0x4d, 0xfc, 0x31}};
  // It has no IUnknown, and its first method makes a device.
  using Create = HRESULT (*)(void*, IUnknown*, D3D_FEATURE_LEVEL, const IID&, void**);
  void* core = nullptr;
  if (!get_interface || FAILED(get_interface(kCore, kCoreInterface, &core))) return E_NOINTERFACE;
  return (**static_cast<Create**>(core))(core, adapter, D3D_FEATURE_LEVEL_11_0,
                                         Com<ID3D12Device>::iid(), device);
}

}  // namespace fp

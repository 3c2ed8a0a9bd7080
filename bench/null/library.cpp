// Makes the runtime that does nothing a library, which a program loads in place of vkd3d-proton's.
#include "d3d12/api/unwrap.h"
#include "null/null_runtime.h"

IUnknown* fp::api::forward::unwrap(IUnknown* object) noexcept { return object; }

extern "C" [[gnu::visibility("default")]] HRESULT D3D12CreateDevice(IUnknown*, D3D_FEATURE_LEVEL,
                                                                    REFIID iid, void** device) {
  return fp::bench::make_null_device()->QueryInterface(iid, device);
}

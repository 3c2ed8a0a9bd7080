#include <dlfcn.h>

#include "base/error.h"
#include "d3d12/replay/runtime.h"

namespace fp {

Com<ID3D12Device> open_runtime(const std::filesystem::path& library, bool /*with_dred*/) {
  void* const loaded = dlopen(std::filesystem::absolute(library).c_str(), RTLD_NOW);
  void* const entry = loaded ? dlsym(loaded, "D3D12CreateDevice") : nullptr;
  if (!entry) runtime_failed("cannot load the runtime: {}", dlerror());
  Com<ID3D12Device> device;
  check(reinterpret_cast<PFN_D3D12_CREATE_DEVICE>(entry)(nullptr, D3D_FEATURE_LEVEL_11_0,
                                                         device.iid(), device.out()),
        "making a Direct3D 12 device");
  return device;
}

}  // namespace fp

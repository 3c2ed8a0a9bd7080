#include <dlfcn.h>

#include "base/error.h"
#include "game/platform.h"

namespace fp::bench {

void* runtime_export(const char* name) {
  if (!dlopen("libvkd3d-proton-d3d12.so", RTLD_NOW | RTLD_GLOBAL))
    runtime_failed("{}; put vkd3d-proton's folder in LD_LIBRARY_PATH", dlerror());
  void* const found = dlsym(RTLD_DEFAULT, name);
  if (!found) runtime_failed("the runtime has no {}", name);
  return found;
}

std::unique_ptr<Screen> open_screen(ID3D12CommandQueue*, uint32_t) {
  return std::make_unique<Screen>();
}

}  // namespace fp::bench

#include <dlfcn.h>

#include "d3d12/rewrite/dxc.h"

namespace fp::dxc {

const char* const kWhereFrom = "libdxcompiler.so, where the loader finds it";

void* find_library() {
  void* const library = dlopen("libdxcompiler.so", RTLD_NOW);
  return library ? dlsym(library, "DxcCreateInstance") : nullptr;
}

}  // namespace fp::dxc

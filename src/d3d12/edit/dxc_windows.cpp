#include "d3d12/edit/dxc.h"

namespace fp::dxc {

const char* const kWhereFrom = "dxcompiler.dll, beside frameproof.exe or on the PATH";

void* find_library() {
  SetDllDirectoryW(L"");  // Leaves the current folder out of the search.
  const HMODULE library = LoadLibraryW(L"dxcompiler.dll");
  SetDllDirectoryW(nullptr);
  return library ? reinterpret_cast<void*>(GetProcAddress(library, "DxcCreateInstance")) : nullptr;
}

}  // namespace fp::dxc

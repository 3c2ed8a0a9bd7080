#include <string>

#include "d3d12/rewrite/dxc.h"

namespace fp::dxc {
namespace {

constexpr const wchar_t* kLibrary = L"dxcompiler.dll";

HMODULE load_from_path() {
  constexpr DWORD kLongest = 32768;
  std::wstring folders(kLongest, 0), found(kLongest, 0);
  if (GetEnvironmentVariableW(L"PATH", folders.data(), kLongest) == 0 ||
      SearchPathW(folders.c_str(), kLibrary, nullptr, kLongest, found.data(), nullptr) == 0)
    return nullptr;
  return LoadLibraryExW(found.c_str(), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
}

}  // namespace

const char* const kWhereFrom =
    "dxcompiler.dll, on the PATH or beside frameproof.exe; for a running program, beside that";

// It leaves the current folder out, and the search of the process as it is, which may be a game's.
void* find_library() {
  HMODULE library = LoadLibraryExW(kLibrary, nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  if (!library) library = load_from_path();
  return library ? reinterpret_cast<void*>(GetProcAddress(library, "DxcCreateInstance")) : nullptr;
}

}  // namespace fp::dxc

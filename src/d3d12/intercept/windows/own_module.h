// What the stand-ins and the hook need in order to export a function that another DLL implements.
#pragma once

#include <windows.h>

#include <atomic>
#include <cstdint>
#include <string>

namespace fp::standin {

constexpr DWORD kLongestPath = 32768;

// It stays loaded from now on.
inline HMODULE module_holding(const void* address) {
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     static_cast<const wchar_t*>(address), &module);
  return module;
}

// The DLL that this code is in. The runtime's vtables and the program's objects point into it.
inline HMODULE pinned_own_module() {
  static const char anchor = 0;
  return module_holding(&anchor);
}

// Null stands for the program.
inline std::wstring module_path(HMODULE module) {
  std::wstring path(kLongestPath, 0);
  path.resize(GetModuleFileNameW(module, path.data(), kLongestPath));
  return path;
}

inline bool has_name(HMODULE module, const wchar_t* name) {
  const std::wstring path = module_path(module);
  return lstrcmpiW(&path[path.rfind(L'\\') + 1], name) == 0;
}

inline std::wstring path_beside(HMODULE module, const wchar_t* name) {
  std::wstring path = module_path(module);
  return path.erase(path.rfind(L'\\') + 1) + name;
}

// Stands for the arguments of any export. On x64 the caller owns them, none of these functions
// takes floating point, and passing on more words than were given does no harm.
using Word = uintptr_t;
using AnyFunction = Word (*)(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);

// Windows' compatibility shims call SetAppCompatStringPointer before any DllMain, when no DLL may
// be loaded. So its arguments wait for the program's first call that needs the real DLL.
class CompatString {
 public:
  void keep(Word size, Word text) {
    size_ = size;
    text_ = text;
  }
  // `find` gives an export of the real DLL.
  void pass_on(auto find) {
    const Word text = text_.exchange(0);
    const AnyFunction real = text ? find("SetAppCompatStringPointer") : nullptr;
    if (real) real(size_, text, 0, 0, 0, 0, 0, 0, 0, 0);
  }

 private:
  std::atomic<Word> size_ = 0;
  std::atomic<Word> text_ = 0;
};

template <class Function>
Function as_function(auto any) {
  return reinterpret_cast<Function>(reinterpret_cast<void*>(any));
}

}  // namespace fp::standin

// Defines the export NAME, which calls the AnyFunction that FIND gives, or returns ABSENT.
#define FRAMEPROOF_FORWARD(NAME, FIND, ABSENT)                                                   \
  extern "C" Word forward_##NAME(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, \
                                 Word i, Word j) {                                               \
    const AnyFunction real = FIND(#NAME);                                                        \
    return real ? real(a, b, c, d, e, f, g, h, i, j) : static_cast<Word>(ABSENT);                \
  }

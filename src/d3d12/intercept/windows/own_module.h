// What both stand-ins need in order to export a function that another DLL implements.
#pragma once

#include <windows.h>

#include <cstdint>

namespace fp::standin {

constexpr DWORD kLongestPath = 32768;

// The DLL that this code is in. It stays loaded from now on, since the runtime's vtables and the
// program's objects point into it.
inline HMODULE pinned_own_module() {
  static const char anchor = 0;
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     reinterpret_cast<const wchar_t*>(&anchor), &module);
  return module;
}

// Stands for the arguments of any export. On x64 the caller owns them, none of these functions
// takes floating point, and passing on more words than were given does no harm.
using Word = uintptr_t;
using AnyFunction = Word (*)(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);

}  // namespace fp::standin

// Defines the export NAME, which calls the AnyFunction that FIND gives, or returns ABSENT.
#define FRAMEPROOF_FORWARD(NAME, FIND, ABSENT)                                                   \
  extern "C" Word forward_##NAME(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, \
                                 Word i, Word j) {                                               \
    const AnyFunction real = FIND(#NAME);                                                        \
    return real ? real(a, b, c, d, e, f, g, h, i, j) : static_cast<Word>(ABSENT);                \
  }

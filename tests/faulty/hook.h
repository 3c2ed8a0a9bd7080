// Puts a function in place of one method of a runtime's class.
#pragma once

#include <windows.h>

#include <array>
#include <bit>

// In the compiler's ABI, a pointer to a virtual method starts with its offset plus one.
size_t vtable_index(auto method) {
  return (std::bit_cast<std::array<size_t, 2>>(method)[0] - 1) / sizeof(void*);
}

template <auto kMethod, class = decltype(kMethod)>
struct Hook;

template <auto kMethod, class Result, class Class, class... Args>
struct Hook<kMethod, Result (Class::*)(Args...)> {
  using Function = Result (*)(Class*, Args...);
  static inline Function real = nullptr;

  static void install(Class* object, Function hook) {
    Function* const slot = *reinterpret_cast<Function**>(object) + vtable_index(kMethod);
    if (real) return;
    DWORD protection = 0;
    VirtualProtect(reinterpret_cast<void*>(slot), sizeof *slot, PAGE_EXECUTE_READWRITE,
                   &protection);
    real = *slot;
    *slot = hook;
  }
};

// Methods for an interface whose signatures are not known: each asks a router where the call should
// go, and jumps there with all other arguments as they were.
#pragma once

#include <cstddef>
#include <span>

namespace fp::intercept {

constexpr size_t kRoutedMethods = 256;

// The start of a COM object whose vtable holds routed methods.
struct Routed {
  // `arguments` are those in integer registers, `this` first; some may be left-overs that are no
  // arguments at all. It may change them, and returns the function to jump to.
  using Router = const void* (*)(std::span<void*> arguments, size_t method) noexcept;

  const void* const* vtable;
  Router router;
};

// What to put at that index of the vtable.
const void* routed_method(size_t index);

}  // namespace fp::intercept

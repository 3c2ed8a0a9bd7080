// An array of zero bytes, whose pages take no memory until they are written.
#pragma once

#include <cstdlib>
#include <memory>
#include <new>

namespace fp {

struct FreeZeroes {
  void operator()(void* memory) const { std::free(memory); }  // NOLINT(*-no-malloc)
};

template <class T>
using ZeroedArray = std::unique_ptr<T[], FreeZeroes>;

template <class T>
ZeroedArray<T> zeroed_array(size_t count) {
  void* const zeroes = std::calloc(count + 1, sizeof(T));  // NOLINT(*-no-malloc)
  if (!zeroes) throw std::bad_alloc();
  return ZeroedArray<T>(static_cast<T*>(zeroes));
}

}  // namespace fp

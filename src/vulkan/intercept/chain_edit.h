// Changes a structure of the program's, or one in its chain, in a copy.
#pragma once

#include "vulkan/api/codec.h"

namespace fp::vk::hook {

// The program's own structures must outlive it.
class ChainEdit {
 public:
  // A copy of the one in the chain, which then stands in its place. Null if there is none, or it
  // lies behind a structure that is not known.
  template <class Struct>
  Struct* own(const void*& chain) {
    return reinterpret_cast<Struct*>(own(chain, kTagOf<Struct>));
  }
  // The same, but a new one is put first if there is none.
  template <class Struct>
  Struct* own_or_add(const void*& chain) {
    if (find_in<Struct>(chain)) return own<Struct>(chain);
    Struct* const added =
        copy_of(std::array{Struct{kTagOf<Struct>, const_cast<void*>(chain)}}.data(), 1).data();
    chain = added;
    return added;
  }
  template <class T>
  std::span<T> copy_of(const T* first, size_t count) {
    T* const copy = static_cast<T*>(arena_.allocate(sizeof(T) * count + 1, alignof(T)));
    std::copy_n(first, count, copy);
    return {copy, count};
  }

 private:
  VkBaseInStructure* own(const void*& chain, VkStructureType tag);

  alignas(uint64_t) uint8_t room_[512];
  api::Arena arena_{room_, sizeof room_};
};

}  // namespace fp::vk::hook

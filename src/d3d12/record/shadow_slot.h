// One descriptor in one cache line. Slots are written with no lock, while a capture may be reading
// those that the GPU does not use, so each carries a checksum that shows a torn read.
#pragma once

#include <array>
#include <atomic>

#include "base/hash.h"
#include "d3d12/api/descriptor.h"

namespace fp::record {

// All zero bytes make an unwritten slot.
class alignas(64) ShadowSlot {
 public:
  void write(const Descriptor& descriptor) noexcept;
  // A slot that keeps changing reads as unwritten.
  Descriptor read() noexcept;

  void copy(ShadowSlot& from) noexcept {
#pragma GCC unroll 8
    for (size_t i = 0; i < words_.size(); ++i) store(i, from.load(i));
  }

 private:
  uint64_t load(size_t i) { return std::atomic_ref(words_[i]).load(std::memory_order_relaxed); }
  void store(size_t i, uint64_t word) {
    std::atomic_ref(words_[i]).store(word, std::memory_order_relaxed);
  }

  std::array<uint64_t, 8> words_;
};

}  // namespace fp::record

// One descriptor in one cache line. A capture may read a slot that the GPU does not use while the
// program writes it, so each carries a checksum that shows a torn read.
#pragma once

#include <array>
#include <atomic>

#include "base/hash.h"
#include "d3d12/api/descriptor.h"

namespace fp::record {

// All zero bytes stand for an unwritten slot.
class alignas(64) Description {
 public:
  void write(const Descriptor& descriptor) noexcept;
  // One that keeps changing reads as unwritten.
  Descriptor read() noexcept;

 private:
  uint64_t load(size_t i) { return std::atomic_ref(words_[i]).load(std::memory_order_relaxed); }
  void store(size_t i, uint64_t word) {
    std::atomic_ref(words_[i]).store(word, std::memory_order_relaxed);
  }

  std::array<uint64_t, 8> words_;
};

}  // namespace fp::record

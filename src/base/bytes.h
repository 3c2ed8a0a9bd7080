// Owned and borrowed runs of bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace fp {

using Bytes = std::vector<uint8_t>;
using ByteView = std::span<const uint8_t>;

inline ByteView view_bytes(const void* data, size_t size) {
  return {static_cast<const uint8_t*>(data), size};
}

constexpr uint64_t align_up(uint64_t value, uint64_t alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

constexpr size_t kWord = sizeof(uint32_t);
constexpr uint64_t kMiB = uint64_t{1} << 20;

}  // namespace fp

// Brings a buffer's contents back to the CPU.
#pragma once

#include <cstring>
#include <vector>

#include "gpu/direct3d.h"

namespace particles {

// The GPU must have finished writing `buffer`, which is in a readback heap.
template <typename T>
std::vector<T> read_back(const Resource& buffer) {
  std::vector<T> values(description(buffer).Width / sizeof(T));
  void* mapped = nullptr;
  check(buffer->Map(0, nullptr, &mapped), "map a readback buffer");
  std::memcpy(values.data(), mapped, values.size() * sizeof(T));
  const D3D12_RANGE nothing_written{};
  buffer->Unmap(0, &nothing_written);
  return values;
}

}  // namespace particles

// Pairs up the ranges of a CopyDescriptors call, whose two sides may be cut differently.
#pragma once

#include <algorithm>
#include <cstdint>

#include "d3d12/api/direct3d.h"

namespace fp::intercept {

struct DescriptorRanges {
  uint32_t count = 0;
  const D3D12_CPU_DESCRIPTOR_HANDLE* starts = nullptr;
  const UINT* sizes = nullptr;  // Null if each range is one descriptor.
};

// Calls `copy(count, to, from)` for each run that lies within one range on both sides.
void pair_ranges(DescriptorRanges to, DescriptorRanges from, uint32_t increment, auto copy) {
  struct Cursor {
    // Moves on to a range with something left, and returns how much. 0 at the end.
    uint32_t left() {
      for (; ranges.starts && index < ranges.count; ++index, used = 0) {
        const uint32_t size = ranges.sizes ? ranges.sizes[index] : 1;
        if (used < size) return size - used;
      }
      return 0;
    }

    D3D12_CPU_DESCRIPTOR_HANDLE take(uint32_t count, SIZE_T step) {
      const SIZE_T start = ranges.starts[index].ptr + used * step;
      used += count;
      return {start};
    }

    DescriptorRanges ranges;
    uint32_t index = 0;
    uint32_t used = 0;
  };

  Cursor target{to};
  Cursor source{from};
  while (const uint32_t count = std::min(target.left(), source.left())) {
    copy(count, target.take(count, increment), source.take(count, increment));
  }
}

}  // namespace fp::intercept

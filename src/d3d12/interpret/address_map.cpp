#include "d3d12/interpret/address_map.h"

#include <algorithm>

namespace fp {

void AddressMap::add(ObjectId buffer, uint64_t address, uint64_t size) {
  sizes_[{address, buffer}] = size;
  largest_ = std::max(largest_, size);
}

void AddressMap::remove(ObjectId buffer, uint64_t address) { sizes_.erase({address, buffer}); }

std::optional<BufferPlace> AddressMap::find(uint64_t address) const {
  std::optional<BufferPlace> best;
  uint64_t best_rest = 0;
  for (auto entry = sizes_.upper_bound({address, ObjectId{UINT64_MAX}}); entry != sizes_.begin();) {
    const auto& [key, size] = *--entry;
    const uint64_t offset = address - key.first;
    if (offset >= largest_ - best_rest) break;
    if (offset < size && size - offset > best_rest) {
      best = {key.second, offset};
      best_rest = size - offset;
    }
  }
  return best;
}

}  // namespace fp

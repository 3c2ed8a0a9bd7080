#include "d3d12/interpret/address_map.h"

#include <algorithm>
#include <tuple>

namespace fp {

void AddressMap::add(ObjectId buffer, uint64_t address, uint64_t size) {
  remove(buffer);
  index_.add(buffer, ranges_[buffer] = {address, address + std::min(size, UINT64_MAX - address)});
}

void AddressMap::remove(ObjectId buffer) {
  if (const auto known = ranges_.extract(buffer)) index_.remove(buffer, known.mapped());
}

std::optional<BufferPlace> AddressMap::find(uint64_t address) const {
  const BufferStretch found = furthest_from(address);
  return found.holds(address) ? std::optional(found.place_of(address)) : std::nullopt;
}

BufferStretch AddressMap::stretch_at(uint64_t address) const {
  BufferStretch found = furthest_from(address);
  found.addresses.end = std::min(found.addresses.end, index_.next_start(address));
  return found;
}

BufferStretch AddressMap::furthest_from(uint64_t address) const {
  BufferStretch best;
  index_.for_overlapping({address, address + 1}, [&](ObjectId buffer, Range range) {
    if (std::tie(range.end, range.first, buffer) >
        std::tie(best.addresses.end, best.addresses.first, best.buffer))
      best = {buffer, range};
  });
  return best;
}

}  // namespace fp

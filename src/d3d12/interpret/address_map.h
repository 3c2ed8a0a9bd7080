// Finds the buffer at a GPU address.
#pragma once

#include <optional>
#include <unordered_map>

#include "model/named_ranges.h"

namespace fp {

struct BufferPlace {
  ObjectId buffer = ObjectId::None;
  uint64_t offset = 0;
};

// Addresses from a buffer's start on, all of which lead to it.
struct BufferStretch {
  ObjectId buffer = ObjectId::None;
  Range addresses;

  bool holds(uint64_t address) const {
    return addresses.first <= address && address < addresses.end;
  }
  BufferPlace place_of(uint64_t address) const { return {buffer, address - addresses.first}; }
};

// The buffers of one device.
class AddressMap {
 public:
  void add(ObjectId buffer, uint64_t address, uint64_t size);
  void remove(ObjectId buffer);

  // Placed buffers may overlap. They then share their memory, so the one that reaches furthest
  // serves every use of the address.
  std::optional<BufferPlace> find(uint64_t address) const;

  // The same, with the addresses around it that have the same answer. Empty in no buffer.
  BufferStretch stretch_at(uint64_t address) const;

 private:
  BufferStretch furthest_from(uint64_t address) const;

  std::unordered_map<ObjectId, Range> ranges_;
  NamedRanges index_;
};

}  // namespace fp

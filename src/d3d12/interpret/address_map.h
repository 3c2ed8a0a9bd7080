// Finds the buffer at a GPU address.
#pragma once

#include <map>
#include <optional>

#include "base/hash.h"
#include "format/ids.h"

namespace fp {

struct BufferPlace {
  ObjectId buffer = ObjectId::None;
  uint64_t offset = 0;
};

// The buffers of one device.
class AddressMap {
 public:
  void add(ObjectId buffer, uint64_t address, uint64_t size);
  void remove(ObjectId buffer, uint64_t address);

  // Placed buffers may overlap. They then share their memory, so the one that reaches furthest
  // serves every use of the address.
  std::optional<BufferPlace> find(uint64_t address) const;

 private:
  std::map<std::pair<uint64_t, ObjectId>, uint64_t> sizes_;
  uint64_t largest_ = 0;
};

}  // namespace fp

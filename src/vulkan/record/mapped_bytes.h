// What a replay has in the memory that the CPU can write, so that only changes are kept.
#pragma once

#include "capture/zeroed_array.h"
#include "model/range_set.h"
#include "vulkan/interpret/object.h"

namespace fp::vk {

class MappedBytes {
 public:
  // A range of a buffer, as it lies in its memory.
  struct Place {
    Place(const Object& buffer, uint64_t first);

    ObjectId memory{};
    uint64_t memory_size = 0;
    uint64_t first = 0;
  };

  // The runs of `bytes` that differ from what was there, which they then replace.
  std::vector<Range> changes(const Place& place, ByteView bytes);
  void set(const Place& place, ByteView bytes);
  void forget(const Place& place, uint64_t size);
  void forget(ObjectId memory) { all_.erase(memory); }

 private:
  struct Memory {
    ZeroedArray<uint8_t> bytes;
    RangeSet known;
  };

  Memory& memory_at(const Place& place);

  std::unordered_map<ObjectId, Memory> all_;
};

}  // namespace fp::vk

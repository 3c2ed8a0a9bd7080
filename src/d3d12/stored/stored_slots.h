// What the slots of a capture's descriptor heaps hold. Many are copies of one descriptor, which is
// kept once.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <map>
#include <unordered_map>

#include "base/numbering.h"
#include "d3d12/api/descriptor.h"
#include "model/range_map.h"

namespace fp {

class StoredSlots {
 public:
  void set(ObjectId heap, uint32_t index, const Descriptor& descriptor);
  void forget(ObjectId heap) { heaps_.erase(heap); }

  // Unwritten if it was never set.
  Descriptor at(ObjectId heap, uint32_t index) const;
  // Those that were set, by their indices.
  void for_each(ObjectId heap, Range slots,
                const std::function<void(uint32_t index, const Descriptor&)>& visit) const;

 private:
  static constexpr uint32_t kInBlock = 64;
  using Block = std::array<uint32_t, kInBlock>;  // Numbers of descriptors, or 0.

  Numbering numbers_;
  std::deque<Descriptor> descriptors_;
  std::unordered_map<ObjectId, std::map<uint64_t, Block>> heaps_;
};

}  // namespace fp

// The bytes of a capture's resources, as the CPU keeps them.
#pragma once

#include "cpu/view.h"
#include "d3d12/stored/stored_objects.h"
#include "model/stepping.h"

namespace fp::soft {

// Placed buffers share their heap's bytes. Any other resource has its own.
class Memory {
 public:
  using HeapSizes = std::function<uint64_t(ObjectId heap)>;

  explicit Memory(HeapSizes heap_sizes) : heap_sizes_(std::move(heap_sizes)) {}

  // Where a region lies. These throw an Error if it is not inside its resource.
  struct Span {
    cpu::Storage& storage;
    Range range;
  };
  Span span_of(const ResourceInfo& info, const Region& region);
  std::span<uint8_t> bytes_of(const ResourceInfo& info, const Region& region);
  void put(const ResourceInfo& info, const Region& region, ByteView bytes);
  // With `lazily`, texels are fetched only as they are read.
  cpu::Level level_of(const ResourceInfo& info, const Region& region, bool lazily = false);
  std::span<uint8_t> bytes_at(const ResourceInfo& info, const Place& place);

  bool holds(const ResourceInfo& info, uint32_t subresource) const {
    return all_.contains(key_of(info, subresource));
  }
  void forget(const ResourceInfo& info, uint32_t subresource) {
    all_.erase(key_of(info, subresource));
  }
  void forget(ObjectId resource_or_heap) {
    all_.erase(all_.lower_bound({resource_or_heap, 0}),
               all_.upper_bound({resource_or_heap, UINT32_MAX}));
  }
  void clear() { all_.clear(); }

  static std::pair<ObjectId, uint32_t> key_of(const ResourceInfo& info, uint32_t subresource);

 private:
  HeapSizes heap_sizes_;
  std::map<std::pair<ObjectId, uint32_t>, cpu::Storage> all_;
};

// Empty if the CPU can keep it.
std::string why_not_kept(const ResourceInfo& info);

// Says where the live run's copies have its bytes.
void complete_witness(const ResourceInfo& info, Witness& witness);

}  // namespace fp::soft

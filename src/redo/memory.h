// The bytes of a capture's resources, as the CPU keeps them.
#pragma once

#include "cpu/view.h"
#include "model/stepping.h"

namespace fp::redo {

// A buffer, or one subresource of a texture, as its back end describes it.
struct Subresource {
  // Bytes of a buffer, or slices.
  uint64_t count() const { return is_buffer ? shape.width : shape.depth; }
  // What its texels are read as, through a view of that format.
  DXGI_FORMAT reading_format(DXGI_FORMAT view) const;

  Shape shape;  // Of all of it.
  PlaneLayout layout;
  bool is_buffer = false;
  bool is_depth = false;
  bool has_stencil = false;
  // A buffer that lies in a heap shares that one's bytes. Anything else has its own.
  ObjectId heap = ObjectId::None;
  uint64_t heap_offset = 0;
  uint64_t heap_size = 0;
  std::string lack;  // Why the CPU cannot keep it. Nothing else need then be given.
};

class Memory {
 public:
  // Throws an Error if there is none.
  using Describer = std::function<Subresource(ObjectId resource, uint32_t subresource)>;
  using Key = std::pair<ObjectId, uint32_t>;

  explicit Memory(Describer describer) : describer_(std::move(describer)) {}

  // Of a Region or a Place.
  Subresource describe(const auto& part) const {
    return describer_(part.resource, part.subresource);
  }
  static Key key_of(const Subresource& whole, const Region& region);

  // Where a region lies. These throw an Error if it is not inside its resource.
  struct Span {
    cpu::Storage& storage;
    Range range;
  };
  Span span_of(const Region& region) { return span_of(describe(region), region); }
  std::span<uint8_t> bytes_of(const Region& region);
  void put(const Region& region, ByteView bytes);
  // With `lazily`, texels are fetched only as they are read.
  cpu::Level level_of(const Region& region, bool lazily = false);
  std::span<uint8_t> bytes_at(const Place& place);
  // Says where the live run's copies have its bytes.
  void complete_witness(Witness& witness) const;

  // These two are of all that shares the region's storage.
  bool holds(const Region& region) const { return all_.contains(key_of(describe(region), region)); }
  void forget(const Region& region) { all_.erase(key_of(describe(region), region)); }
  void forget(ObjectId resource_or_heap) {
    all_.erase(all_.lower_bound({resource_or_heap, 0}),
               all_.upper_bound({resource_or_heap, UINT32_MAX}));
  }
  void clear() { all_.clear(); }

 private:
  Span span_of(const Subresource& whole, const Region& region);

  Describer describer_;
  std::map<Key, cpu::Storage> all_;
};

}  // namespace fp::redo

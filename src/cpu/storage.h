// The bytes of a buffer, a heap or a subresource. They start as zeroes, and can be fetched late.
#pragma once

#include <cstdlib>
#include <functional>
#include <memory>

#include "base/bytes.h"
#include "model/range_map.h"

namespace fp::cpu {

class Storage {
 public:
  // Gives `size` bytes from `first` on, counted from the start of what was promised.
  using Fetch = std::function<Bytes(uint64_t first, uint64_t size)>;

  // Throws an Error for an unknown answer if there is no memory for it.
  explicit Storage(uint64_t size);

  uint64_t size() const { return size_; }
  // Only what has been needed is there.
  uint8_t* bytes() const { return bytes_.get(); }

  void need(Range range) {
    if (!promised_.empty()) fetch(range);
  }
  void promise(Range range, Fetch fetch);
  void put(uint64_t first, ByteView bytes);

  // Of depth: it has values that another rasteriser made.
  bool is_foreign = false;

 private:
  struct Promise {
    std::shared_ptr<Fetch> fetch;
    uint64_t first = 0;
    bool operator==(const Promise&) const = default;
  };

  void fetch(Range range);

  uint64_t size_;
  std::unique_ptr<uint8_t, decltype(&std::free)> bytes_;
  RangeMap<Promise> promised_;
};

}  // namespace fp::cpu

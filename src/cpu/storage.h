// The bytes of a buffer, a heap or a subresource. They start as zeroes, and can be fetched late.
#pragma once

#include <cstdlib>
#include <functional>
#include <memory>

#include <array>
#include <optional>
#include "base/bytes.h"
#include "model/range_map.h"

namespace fp::cpu {

struct Codec;

// A write that makes values, where a copy would only move bytes.
struct Conversion {
  enum class Kind : uint8_t { Clear, Average, Filter };

  Kind kind{};
  const Codec* to = nullptr;
  const Codec* from = nullptr;
  std::array<uint32_t, 4> channels{};  // Of a clear.
};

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
  std::optional<Conversion> last_conversion;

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

// Writes and reads fixed-width little-endian values.
#pragma once

#include <bit>
#include <cstring>
#include <memory>
#include <type_traits>

#include "base/bytes.h"

namespace fp {

static_assert(std::endian::native == std::endian::little);

template <class T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;

// Keeps its memory when cleared, so a command list that is recorded every frame allocates nothing.
class ByteWriter {
 public:
  ByteWriter() = default;
  ByteWriter(const ByteWriter&) = delete;
  ByteWriter& operator=(const ByteWriter&) = delete;

  // Room for `size` more bytes, which the caller fills.
  uint8_t* extend(size_t size) {
    if (static_cast<size_t>(end_ - next_) < size) [[unlikely]] {
      grow(size);
    }
    uint8_t* const start = next_;
    next_ += size;
    return start;
  }

  void reserve(size_t more) {
    if (static_cast<size_t>(end_ - next_) < more) grow(more);
  }

  template <Scalar T>
  void put(T value) {
    std::memcpy(extend(sizeof value), &value, sizeof value);
  }

  void put_bytes(ByteView bytes) {
    if (!bytes.empty()) std::memcpy(extend(bytes.size()), bytes.data(), bytes.size());
  }

  // Changes a value that was put at that offset.
  template <Scalar T>
  void replace(size_t offset, T value) {
    std::memcpy(&storage_[offset], &value, sizeof value);
  }

  size_t size() const { return next_ - storage_.get(); }
  ByteView view() const { return {storage_.get(), size()}; }
  Bytes copy() const { return {storage_.get(), next_}; }
  void clear() { next_ = storage_.get(); }

 private:
  void grow(size_t extra);

  uint8_t* next_ = nullptr;
  uint8_t* end_ = nullptr;
  std::unique_ptr<uint8_t[]> storage_;
};

// Reading past the end throws an Error for bad input.
class ByteReader {
 public:
  explicit ByteReader(ByteView bytes) : rest_(bytes) {}

  ByteView take(uint64_t size) {
    if (size > rest_.size()) ran_out(size);
    const ByteView taken = rest_.first(size);
    rest_ = rest_.subspan(size);
    return taken;
  }

  template <Scalar T>
  T get() {
    if constexpr (std::is_same_v<T, bool>) {
      return get<uint8_t>() != 0;
    } else {
      T value;
      std::memcpy(&value, take(sizeof value).data(), sizeof value);
      return value;
    }
  }

  ByteView rest() const { return rest_; }
  bool done() const { return rest_.empty(); }

 private:
  [[noreturn]] void ran_out(uint64_t wanted) const;

  ByteView rest_;
};

}  // namespace fp

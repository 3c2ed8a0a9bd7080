// Writes or reads the fields of a stored step, so that one function per type does both.
//
// A step ends where its bytes do, and a part starts with its length. A field that lies past that
// end was added later, and keeps its default. So a field may be appended to any step or part.
#pragma once

#include "format/byte_stream.h"
#include "format/packing.h"

namespace fp {

class FieldCoder {
 public:
  explicit FieldCoder(ByteWriter& out) : out_(&out) {}
  FieldCoder(ByteView bytes, uint32_t format) : in_(bytes), format_(format) {}

  // The width is spelled out, so a member that changes its type no longer compiles.
  void u8(Scalar auto&... values) { (number<1>(values), ...); }
  void u16(Scalar auto&... values) { (number<2>(values), ...); }
  void u32(Scalar auto&... values) { (number<4>(values), ...); }
  void u64(Scalar auto&... values) { (number<8>(values), ...); }

  // Bytes or text, after their count.
  template <class Run>
  void bytes(Run& run) {
    static_assert(sizeof run[0] == 1);
    if (out_) {
      out_->put(static_cast<uint32_t>(run.size()));
      out_->put_bytes(view_bytes(run.data(), run.size()));
    } else if (has_more()) {
      const ByteView taken = in_.take(in_.get<uint32_t>());
      run.assign(taken.begin(), taken.end());
    }
  }

  // A value with an encoding of its own, which cannot grow.
  void foreign(auto& value) {
    if (out_) {
      pack(*out_, value);
    } else if (has_more()) {
      unpack(in_, value);
    }
  }

  // `code_fields(FieldCoder&, Part&)` gives its fields.
  void part(auto& value) {
    if (!out_ && !has_more()) return;
    const Enclosing enclosing = begin_part();
    code_fields(*this, value);
    end_part(enclosing);
  }

  void array(auto& items, auto code_item) {
    if (out_) {
      out_->put(static_cast<uint32_t>(items.size()));
      for (auto& item : items) code_item(item);
    } else if (has_more()) {
      // It grows as it reads, so a damaged count runs out of input instead of memory.
      for (auto count = in_.get<uint32_t>(); count > 0; --count) {
        if (in_.done()) ends_early();
        items.push_back({});
        code_item(items.back());
      }
    }
  }
  void parts(auto& items) {
    array(items, [&](auto& item) { part(item); });
  }
  void u32s(auto& items) {
    array(items, [&](auto& item) { u32(item); });
  }

  // Stands before the fields that were appended since. Format 1 had no lengths to show its end.
  void end_of_format_1() { past_format_1_ = format_ == 1; }

  // After reading a step. Throws an Error if it has fields that this version does not know.
  void finish() const;

 private:
  struct Enclosing {
    size_t length_at = 0;  // When writing.
    ByteView rest;         // When reading: what follows the part.
  };

  template <size_t kBytes, class T>
  void number(T& value) {
    static_assert(sizeof(T) == kBytes, "a stored field keeps its width");
    if (out_) {
      out_->put(value);
    } else if (has_more()) {
      value = in_.get<T>();
    }
  }

  bool has_more() const { return format_ == 1 ? !past_format_1_ : !in_.done(); }
  Enclosing begin_part();
  void end_part(const Enclosing& enclosing);
  [[noreturn]] static void ends_early();

  ByteWriter* out_ = nullptr;  // Null when reading.
  ByteReader in_{ByteView()};
  uint32_t format_ = 0;
  bool past_format_1_ = false;
};

}  // namespace fp

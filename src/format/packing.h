// Turns structs into bytes. One of our own lists its members in `fields()`, and another library's
// gets overloads of pack and unpack in this namespace. What a capture stores uses field_coder.h.
#pragma once

#include <string>
#include <tuple>
#include <vector>

#include "format/byte_stream.h"

namespace fp {

template <class T>
concept HasFields = requires(T& value) { value.fields(); };

template <Scalar T>
void pack(ByteWriter& out, T value) {
  out.put(value);
}

template <class T>
concept Sequence = requires(T& sequence) { sequence.push_back({}); };

inline void pack(ByteWriter& out, const Bytes& bytes) {
  out.put(static_cast<uint32_t>(bytes.size()));
  out.put_bytes(bytes);
}

template <Sequence T>
void pack(ByteWriter& out, const T& items) {
  out.put(static_cast<uint32_t>(items.size()));
  for (const auto& item : items) pack(out, item);
}

template <HasFields T>
void pack(ByteWriter& out, const T& value) {
  std::apply([&](const auto&... field) { (pack(out, field), ...); }, value.fields());
}

template <class T>
Bytes packed(const T& value) {
  ByteWriter out;
  pack(out, value);
  return out.copy();
}

template <class T>
T unpacked(ByteView bytes) {
  ByteReader in(bytes);
  T value{};
  unpack(in, value);
  return value;
}

}  // namespace fp

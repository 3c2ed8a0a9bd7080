// Turns the project's own structs into bytes and back. A struct lists its members once, in
// `fields()`; another library's struct gets overloads of pack and unpack in this namespace.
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

template <Scalar T>
void unpack(ByteReader& in, T& value) {
  value = in.get<T>();
}

template <class T>
concept Sequence = requires(T& sequence) { sequence.push_back({}); };

inline void pack(ByteWriter& out, const Bytes& bytes) {
  out.put(static_cast<uint32_t>(bytes.size()));
  out.put_bytes(bytes);
}

inline void unpack(ByteReader& in, Bytes& bytes) {
  const ByteView taken = in.take(in.get<uint32_t>());
  bytes.assign(taken.begin(), taken.end());
}

template <Sequence T>
void pack(ByteWriter& out, const T& items) {
  out.put(static_cast<uint32_t>(items.size()));
  for (const auto& item : items) pack(out, item);
}

// Grows as it reads, so a damaged count runs out of input instead of memory.
template <Sequence T>
void unpack(ByteReader& in, T& items) {
  items.clear();
  for (auto count = in.get<uint32_t>(); count > 0; --count) {
    items.push_back({});
    unpack(in, items.back());
  }
}

template <HasFields T>
void pack(ByteWriter& out, const T& value) {
  std::apply([&](const auto&... field) { (pack(out, field), ...); }, value.fields());
}

template <HasFields T>
void unpack(ByteReader& in, T& value) {
  std::apply([&](auto&... field) { (unpack(in, field), ...); }, value.fields());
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

// Turns structs into bytes, and back within one version of the program. A struct lists its members
// with FP_FIELDS, and another library's gets overloads of pack and unpack in this namespace. What a
// capture stores uses field_coder.h.
#pragma once

#include <algorithm>
#include <tuple>

#include "base/hash.h"
#include "format/byte_stream.h"

namespace fp {

#define FP_FIELDS(...)                            \
  auto fields() { return std::tie(__VA_ARGS__); } \
  auto fields() const { return std::tie(__VA_ARGS__); }

template <class T>
concept HasFields = requires(T& value) { value.fields(); };
template <class T>
concept TupleLike = requires { std::tuple_size<T>::value; };
template <class T>
concept Optional = requires(T& value) { value.has_value(); };
// Those of one block of scalars are copied at once.
template <class T>
concept FlatRange = std::ranges::contiguous_range<T> && Scalar<typename T::value_type>;

template <class T>
  requires(Scalar<T> || HasFields<T> || TupleLike<T> || Optional<T> || std::ranges::range<T>)
void pack(ByteWriter& out, const T& value) {
  if constexpr (Scalar<T>) {
    out.put(value);
  } else if constexpr (HasFields<T>) {
    pack(out, value.fields());
  } else if constexpr (TupleLike<T>) {
    std::apply([&](const auto&... each) { (pack(out, each), ...); }, value);
  } else if constexpr (Optional<T>) {
    out.put(value.has_value());
    if (value) pack(out, *value);
  } else if constexpr (FlatRange<T>) {
    out.put<uint64_t>(value.size());
    out.put_bytes(view_bytes(value.data(), value.size() * sizeof value[0]));
  } else {
    out.put<uint64_t>(value.size());
    for (const auto& each : value) pack(out, each);
  }
}

template <class T>
  requires(Scalar<T> || HasFields<T> || TupleLike<T> || Optional<T> || std::ranges::range<T>)
void unpack(ByteReader& in, T& value) {
  if constexpr (Scalar<T>) {
    value = in.get<T>();
  } else if constexpr (HasFields<T>) {
    auto fields = value.fields();
    unpack(in, fields);
  } else if constexpr (TupleLike<T>) {
    std::apply([&](auto&... each) { (unpack(in, each), ...); }, value);
  } else if constexpr (Optional<T>) {
    if (in.get<bool>()) unpack(in, value.emplace());
  } else if constexpr (requires { typename T::mapped_type; }) {
    for (auto left = in.get<uint64_t>(); left > 0; --left) {
      typename T::key_type key{};
      unpack(in, key);
      unpack(in, value[key]);
    }
  } else if constexpr (std::is_same_v<T, std::vector<uint8_t>>) {
    const ByteView bytes = in.take(in.get<uint64_t>());
    value.assign(bytes.begin(), bytes.end());
  } else {
    value.clear();
    for (auto left = in.get<uint64_t>(); left > 0; --left) {
      typename T::value_type each{};
      unpack(in, each);
      value.insert(value.end(), std::move(each));
    }
  }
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

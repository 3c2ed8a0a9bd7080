// XXH3-128, by which all bulk data is named.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.h"

namespace fp {

struct Hash {
  uint64_t high = 0;
  uint64_t low = 0;

  auto operator<=>(const Hash&) const = default;
};

Hash hash_bytes(ByteView bytes);

// 32 lower-case digits, as xxh128sum prints them.
std::string to_hex(Hash hash);
std::optional<Hash> hash_from_hex(std::string_view hex);

}  // namespace fp

template <>
struct std::hash<fp::Hash> {
  size_t operator()(fp::Hash hash) const noexcept { return hash.low; }
};

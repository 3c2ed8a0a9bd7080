#include "base/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <charconv>

#include "base/text.h"

namespace fp {

Hash hash_bytes(ByteView bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.high64, hash.low64};
}

std::string to_hex(Hash hash) { return text("{:016x}{:016x}", hash.high, hash.low); }

std::optional<Hash> hash_from_hex(std::string_view hex) {
  const auto parse = [](const char* digits, uint64_t& half) {
    return std::from_chars(digits, digits + 16, half, 16).ptr == digits + 16;
  };
  Hash hash;
  if (hex.size() != 32 || !parse(hex.data(), hash.high) || !parse(&hex[16], hash.low)) return {};
  return hash;
}

}  // namespace fp

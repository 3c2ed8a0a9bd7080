// Turns calls and structures into bytes and back, as docs/generator.md describes.
#pragma once

#include <array>
#include <memory_resource>

#include "base/hash.h"
#include "format/byte_stream.h"
#include "vulkan/api/shapes.h"

namespace fp::vk::api {

using Arena = std::pmr::monotonic_buffer_resource;

// Says what is stored for a handle and for a shader. As it is, it keeps handles.
class Namer {
 public:
  virtual ~Namer() = default;

  // It is never given null.
  virtual uint64_t name(VkObjectType /*type*/, uint64_t handle) { return handle; }
  virtual Hash name(ByteView code) { return hash_bytes(code); }
  // A structure of a chain was left out.
  virtual void unknown(VkStructureType /*tag*/) {}
};

// The reverse.
class Translator {
 public:
  virtual ~Translator() = default;

  // It is never given 0.
  virtual uint64_t handle(VkObjectType /*type*/, uint64_t stored) { return stored; }
  // With no bytes, the module has none.
  virtual ByteView code(Hash /*hash*/) { return {}; }
  virtual VkImageLayout layout(VkImageLayout stored) { return stored; }
  virtual void saw(const StructShape& /*chained*/) {}
};

struct Call {
  CallId id{};
  const void* arguments = nullptr;
  ByteView bytes;

  template <class Typed>
  const Typed* as() const {
    return id == Typed::kId ? static_cast<const Typed*>(arguments) : nullptr;
  }
};

inline const char* call_name(CallId id) { return shape_of(id).name; }

void encode_call(ByteWriter& out, CallId id, const void* arguments, Namer& namer);
template <class Typed>
void encode(ByteWriter& out, const Typed& call, Namer& namer) {
  encode_call(out, Typed::kId, &call, namer);
}
// A structure that starts with its tag.
Bytes encode_info(const void* info, Namer& namer);

// These throw an Error for bad input. What they give lies in the arena.
Call decode(ByteReader& in, Arena& arena, Translator& translator);
VkBaseOutStructure* decode_info(ByteView bytes, Arena& arena, Translator& translator);

// Objects of JSON, in which a handle is its id. The bytes are ones that could be decoded.
// `cleared` has, for each VkClearValue in it, the aspects that count.
std::string arguments_json(ByteView call, std::span<const VkImageAspectFlags> cleared = {});
std::string info_json(ByteView info);

// ---- The same encoding with no table, for calls whose arguments are only numbers and handles ----

template <class T>
struct Many {
  const T* first;
  uint32_t count;
};
template <class T>
Many<T> many(const T* first, uint64_t count) {
  return {first, first ? static_cast<uint32_t>(count) : 0};
}
inline Many<uint8_t> many(const void* first, uint64_t count) {
  return many(static_cast<const uint8_t*>(first), count);
}
template <size_t kCount, class T>
std::array<T, kCount> all_of(const T* first) {
  std::array<T, kCount> all;
  std::copy_n(first, kCount, all.begin());
  return all;
}

constexpr size_t kShortBytes = 256;

// Those that put_short() takes.
bool is_short(const auto&) { return true; }
template <class T>
bool is_short(const Many<T>& all) {
  return all.count <= kShortBytes / sizeof(T) && all.count * sizeof(T) % sizeof(uint32_t) == 0;
}

template <class T>
constexpr size_t kMostShortBytes =
    sizeof(T);  // NOLINT(bugprone-sizeof-expression): a handle is a pointer.
template <class T>
constexpr size_t kMostShortBytes<Many<T>> = sizeof(uint32_t) + kShortBytes;

template <class T>
void put_short(uint8_t*& next, const T& value) {
  std::memcpy(next, &value, sizeof value);
  next += sizeof value;
}
template <class T>
[[gnu::always_inline]] inline void put_short(uint8_t*& next, const Many<T>& all) {
  using Unit = std::array<uint8_t, std::max(sizeof(T), sizeof(uint32_t))>;
  put_short(next, all.count);
  const auto* from = reinterpret_cast<const Unit*>(all.first);
  if (all.count * sizeof(T) == sizeof(Unit)) [[likely]]
    return put_short(next, *from);
  for (size_t left = all.count * sizeof(T) / sizeof(Unit); left > 0; --left) {
    put_short(next, *from++);
    asm("" : "+r"(from));  // Or the compiler would make a call of memcpy of this loop.
  }
}

}  // namespace fp::vk::api

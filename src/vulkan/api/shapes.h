// The members of each structure and call, as generated tables that one walker reads.
#pragma once

#include <string>
#include <utility>

#include "vulkan/api/calls.h"

namespace fp::vk {

// Null if the chain has none.
template <class Struct>
const Struct* find_in(const void* chain) {
  static_assert(kTagOf<Struct> != VK_STRUCTURE_TYPE_MAX_ENUM);
  return reinterpret_cast<const Struct*>(find_tagged(chain, kTagOf<Struct>));
}

}  // namespace fp::vk

namespace fp::vk::api {

enum class Form : uint8_t {
  Unsigned,
  Signed,
  Float,
  Enum,
  Layout,
  Flags,
  Data,  // Bytes of no type.
  Handle,
  Struct,
  Chain,
  Text,
  Code,
};

struct Constant {
  __extension__ __int128 value = 0;  // Those of an enumeration have a sign, and bits reach 2^63.
  const char* name = nullptr;
};
using Constants = std::span<const Constant>;  // Ascending.

struct StructShape;

struct Member {
  bool is_word() const { return size == sizeof(uint32_t) && fixed == 1 && form < Form::Handle; }

  const char* name = nullptr;
  uint16_t offset = 0;
  Form form{};
  uint16_t size = 0;   // Of one element.
  uint16_t fixed = 1;  // So many lie in the structure itself, unless it is a pointer.
  const StructShape* shape = nullptr;
  VkObjectType object{};
  const Constants* constants = nullptr;
  uint64_t (*count)(const void* owner) = nullptr;  // Of the elements behind a pointer.
  bool required = false;
  uint16_t stride_offset = 0;  // Of the member that says how far apart those lie, or 0.
};

struct StructShape {
  const char* name = nullptr;
  uint32_t size = 0;
  std::span<const Member> members;  // Without its tag.
  VkStructureType tag = VK_STRUCTURE_TYPE_MAX_ENUM;
  bool is_union = false;
  bool holds_features = false;
  uint32_t version = 0;         // Of Vulkan, from which on it needs no extension. Or 0.
  const char* extensions = "";  // Any of which has it, with blanks between them.
};

std::span<const StructShape> call_shapes();           // In the order of their numbers.
std::span<const StructShape* const> tagged_shapes();  // In the order of their tags.
std::span<const uint32_t> dropped_tags();

inline const StructShape& shape_of(CallId id) { return call_shapes()[std::to_underlying(id) - 1]; }
// Null for a structure that is not known.
const StructShape* shape_with_tag(VkStructureType tag);

template <class Enum>
const Constants& constants_of();
// These stand for the two types of 64 bits, which are both plain numbers.
struct StageBits;
struct AccessBits;

// The constant's name, or else its number.
std::string enum_text(const Constants& constants, int64_t value);
// The names of its bits, joined by bars.
std::string flags_text(const Constants& constants, uint64_t value);

// Without its type's prefix, as in `name_of(layout, "VK_IMAGE_LAYOUT_")`.
template <class Enum>
std::string name_of(Enum value, std::string_view prefix = {}) {
  std::string name = enum_text(constants_of<Enum>(), value);
  return name.starts_with(prefix) ? name.substr(prefix.size()) : name;
}

}  // namespace fp::vk::api

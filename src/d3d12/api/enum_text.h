// The names of the values of Direct3D's enums.
#pragma once

#include <cstring>
#include <string>

#include "d3d12/api/enum_names.h"

namespace fp::api {

std::string enum_text(const EnumNames& names, uint32_t value);

// The constant's whole name, as D3D12_HEAP_TYPE_UPLOAD. Flags with no name of their own are joined
// by " | ", and what has no name at all is a number.
template <class Enum>
std::string enum_text(const Enum& value) {
  uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return enum_text(enum_names(std::type_identity<Enum>{}), bits);
}

// A constant's name without its prefix, in each of the flags that it may be made of.
std::string without_prefix(std::string name, std::string_view prefix);

}  // namespace fp::api

#include "d3d12/api/enum_text.h"

#include <bit>

#include "base/text.h"

namespace fp::api {

std::string enum_text(const EnumNames& names, uint32_t value) {
  for (const EnumConstant& constant : names.constants) {
    if (constant.value == value) return constant.name;
  }
  if (!names.flags || value == 0) return std::to_string(value);

  std::string joined;
  const auto add = [&](std::string_view part) {
    if (!joined.empty()) joined += " | ";
    joined += part;
  };
  for (const EnumConstant& constant : names.constants) {
    if (std::has_single_bit(constant.value) && (value & constant.value) != 0) {
      add(constant.name);
      value &= ~constant.value;
    }
  }
  if (value != 0) add(text("{:#x}", value));
  return joined;
}

std::string without_prefix(std::string name, std::string_view prefix) {
  for (size_t at = name.find(prefix); at != std::string::npos; at = name.find(prefix, at)) {
    name.erase(at, prefix.size());
  }
  return name;
}

}  // namespace fp::api

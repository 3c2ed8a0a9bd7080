#include "report/json_text.h"

#include <algorithm>

#include "base/characters.h"
#include "base/text.h"
#include "format/texel_format.h"
#include "report/output.h"

namespace fp {

// NOLINTNEXTLINE(misc-no-recursion): stored_json bounds the depth.
std::string plain_text(const Json& value) {
  if (value.is_null()) return "";
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float()) return text("{}", value.get<double>());
  if (!value.is_structured()) return value.dump();
  std::vector<std::string> parts;
  for (const auto& [key, part] : value.items()) {
    const std::string inner =
        part.is_structured() ? "(" + plain_text(part) + ")" : plain_text(part);
    parts.push_back(value.is_object() ? text("{}={}", key, inner) : inner);
  }
  return joined(parts, ", ");
}

std::string path_text(const Json& markers) { return joined(markers, " > "); }

std::string named_id(const Json& id, const Json& name) {
  const std::string words = plain_text(name);
  return plain_text(id) + (words.empty() ? "" : " " + words);
}

std::string part_text(const Json& row) {
  std::vector<std::string> parts;
  const auto add = [&](std::string_view noun, const Json& first, const Json& count) {
    if (first.is_null() || (first == 0 && count == 1)) return;
    const auto start = first.get<uint64_t>();
    parts.push_back(count == 1 || count.is_null()
                        ? text("{} {}", noun, start)
                        : text("{}s {}-{}", noun, start, start + count.get<uint64_t>() - 1));
  };
  add("byte", row["start"], row["size"]);
  add("mip", row["first_mip"], row["mips"]);
  add("slice", row["first_slice"], row["slices"]);
  if (row.value("first_plane", Json()) > 0) {
    const Json format = row.value("format", Json());
    const bool is_stencil =
        format.is_string() && has_stencil(format_or_unknown(format.get<std::string>()));
    is_stencil ? parts.push_back("stencil") : add("plane", row["first_plane"], row["planes"]);
  }
  return joined(parts, ", ");
}

void print_facts(const std::vector<std::pair<std::string, std::string>>& facts) {
  size_t width = 0;
  for (const auto& [name, value] : facts) width = std::max(width, value.empty() ? 0 : name.size());
  for (const auto& [name, value] : facts) {
    if (!value.empty()) print_line(escaped(text("{:<{}} {}", name + ":", width + 1, value)));
  }
}

void print_heading(std::string_view heading) { print_line("\n" + escaped(heading)); }

}  // namespace fp

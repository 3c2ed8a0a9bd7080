#include "model/check_filter.h"

#include <algorithm>

#include "base/error.h"
#include "format/setting_values.h"

namespace fp {
namespace {

constexpr size_t kHashDigits = 32;

std::vector<std::string> items_of(std::string_view list) {
  std::string plain = lower_case(list);
  std::erase(plain, ' ');
  std::vector<std::string> items = split_list(plain);
  if (items.empty()) items.emplace_back();
  return items;
}

std::optional<Hash> padded_hash(std::string start, char digit) {
  if (start.starts_with("0x")) start.erase(0, 2);
  if (start.empty() || start.size() > kHashDigits) return std::nullopt;
  start.resize(kHashDigits, digit);
  return hash_from_hex(start);
}

}  // namespace

bool CheckFilter::allows(Hash shader) const {
  return shaders.empty() || std::ranges::any_of(shaders, [&](const HashRange& range) {
           return range.first <= shader && shader <= range.last;
         });
}

void CheckFilter::add_shaders(std::string_view list) {
  for (const std::string& item : items_of(list)) {
    const size_t dash = item.find('-');
    const auto first = padded_hash(item.substr(0, dash), '0');
    const auto last = padded_hash(dash == std::string::npos ? item : item.substr(dash + 1), 'f');
    if (!first || !last) {
      bad_input("--shader must be the start of a hash, as 3fa9, or a range, as 00-7f, not '{}'",
                item);
    }
    if (*last < *first) bad_input("--shader {} is an empty range; put the lower hash first", item);
    shaders.push_back({*first, *last});
  }
}

void CheckFilter::add_kinds(std::string_view list) {
  for (std::string item : items_of(list)) {
    std::ranges::replace(item, '-', '_');
    std::string known = "descriptors, sync, values, shaders";
    bool found = false;
    for (size_t index = 0; index < kFindingKinds.size(); ++index) {
      const auto& [name, group] = kFindingKinds[index];
      known += text(", {}", name);
      if (item != name && item != group) continue;
      kinds.insert(static_cast<FindingKind>(index));
      found = true;
    }
    if (!found) bad_input("there is no check '{}'; --kind takes {}", item, known);
  }
}

}  // namespace fp

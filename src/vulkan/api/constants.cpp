#include <algorithm>

#include "base/text.h"
#include "vulkan/api/shapes.h"

namespace fp::vk::api {

const StructShape* shape_with_tag(VkStructureType tag) {
  const auto all = tagged_shapes();
  const auto found = std::ranges::lower_bound(all, tag, {}, &StructShape::tag);
  return found != all.end() && (*found)->tag == tag ? *found : nullptr;
}

std::string enum_text(const Constants& constants, int64_t value) {
  const auto found = std::ranges::lower_bound(constants, value, {}, &Constant::value);
  return found != constants.end() && found->value == value ? found->name : std::to_string(value);
}

std::string flags_text(const Constants& constants, uint64_t value) {
  std::vector<std::string> names;
  for (const auto& [constant, name] : constants) {
    const auto bit = static_cast<uint64_t>(constant);
    if (!std::has_single_bit(bit) || (value & bit) == 0) continue;
    names.emplace_back(name);
    value &= ~bit;
  }
  if (value != 0) names.push_back(text("{:#x}", value));
  return names.empty() ? "0" : joined(names, "|");
}

}  // namespace fp::vk::api

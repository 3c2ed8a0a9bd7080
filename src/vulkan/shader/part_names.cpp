// Names the scalars of a value for the debugger, as "lights[2].colour.x".
#include "vulkan/shader/pointers.h"

namespace fp::vk::spirv {

void name_parts(Lowering& l, std::string_view name, const Type& whole, uint64_t first,
                const Held& value, bool in_source) {
  constexpr size_t kMostNamed = 64;
  for (size_t part = 0; part < std::min(value.parts.size(), kMostNamed); ++part) {
    uint64_t index = first + part;
    if (index >= whole.scalars) return;
    std::string path(name);
    const Type* type = &whole;
    while (type->is_series() || type->is(Op::OpTypeStruct)) {
      if (type->is_series()) {
        const uint64_t place = index / type->element->scalars;
        path += type->is(Op::OpTypeVector) ? text(".{}", "xyzw"[place % 4]) : text("[{}]", place);
        index %= type->element->scalars;
        type = type->element;
        continue;
      }
      const auto member =
          std::ranges::upper_bound(type->members, index, {}, &Member::first_scalar) - 1;
      const uint32_t place = member - type->members.begin();
      const std::string_view own = l.binary.name(type->id, place);
      path += own.empty() ? text(".m{}", place) : text(".{}", own);
      index -= member->first_scalar;
      type = member->type;
    }
    l.spend(path.size() / 16);
    l.b.name(widened(l.b, value[part], *type),
             {.text = std::move(path), .number = number_for(*type), .in_source = in_source});
  }
}

}  // namespace fp::vk::spirv

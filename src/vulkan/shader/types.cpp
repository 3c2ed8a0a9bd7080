#include "vulkan/shader/types.h"

#include <algorithm>

#include "base/error.h"

namespace fp::vk::spirv {
namespace {

void append_scalars(const Type& type, std::vector<const Type*>& all) {
  if (type.is_series()) {
    for (uint32_t i = 0; i < type.count; ++i) append_scalars(*type.element, all);
  } else if (type.is(Op::OpTypeStruct)) {
    for (const Member& member : type.members) append_scalars(*member.type, all);
  } else {
    all.insert(all.end(), type.scalars, &type);
  }
}

}  // namespace

uint64_t extent_of(const Type& type, MatrixLayout matrix) {
  if (type.is(Op::OpTypeStruct)) return type.bytes;
  if (!type.is_series()) return std::max(type.bits, 8U) / 8;
  if (type.count == 0) return 0;
  const uint64_t one = extent_of(*type.element, matrix), others = type.count - 1;
  if (type.is_array()) return std::min<uint64_t>(one + others * type.stride, UINT32_MAX);
  if (type.is(Op::OpTypeVector)) return one * type.count;
  if (!matrix.by_rows) return one + others * matrix.stride;
  const uint64_t rows = type.element->count;
  return one / rows * type.count + (rows - 1) * matrix.stride;
}

std::vector<const Type*> scalars_of(const Type& type) {
  if (type.scalars > kMostScalars || type.weight > 4 * kMostScalars)
    bad_input("its type %{} has more than {} scalars", type.id, kMostScalars);
  std::vector<const Type*> all;
  append_scalars(type, all);
  return all;
}

Piece piece_at(const Type& whole, Words indices) {
  Piece piece{.type = &whole};
  for (const uint32_t index : indices) {
    const Type& type = *piece.type;
    if (index >= (type.is_series() ? type.count : type.members.size()))
      bad_input("its type %{} has no part {}", type.id, index);
    piece.type = type.is_series() ? type.element : type.members[index].type;
    piece.first_scalar +=
        type.is_series() ? index * piece.type->scalars : type.members[index].first_scalar;
  }
  return piece;
}

}  // namespace fp::vk::spirv

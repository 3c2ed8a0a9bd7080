// Lowers the instructions that combine the components of vectors and matrices. A matrix's scalars
// are its columns in turn.
#include "vulkan/shader/lowering.h"

namespace fp::vk::spirv {
namespace {

// The first has `rows` rows and `inner` columns.
Parts product_of(const Step& s, const Held& first, const Held& second, size_t rows, size_t inner) {
  if (rows == 0 || inner == 0) bad_input("its instruction {} multiplies nothing", s.each.number);
  return s.for_each_part([&](size_t i) {
    Parts row, column;
    for (size_t k = 0; k < inner; ++k) {
      row.push_back(first[k * rows + i % rows]);
      column.push_back(second[i / rows * inner + k]);
    }
    return fitted(s.b, ir::dot_product(s.b, row, column), s.scalar());
  });
}

Value cofactor_of(ir::Builder& b, const Parts& matrix, size_t side, size_t column, size_t row) {
  Parts minor;
  for (size_t i = 0; i < side * side; ++i) {
    if (i / side != column && i % side != row) minor.push_back(matrix[i]);
  }
  const Value size = determinant_of(b, minor, side - 1);
  return (column + row) % 2 == 0 ? size : b(Code::FNeg, size);
}

// A word stands for four bytes.
Parts integer_dot(const Step& s) {
  ir::Builder& b = s.b;
  const Width width = width_for(s.scalar());
  const std::array<Held, 2> vectors{s.in(0), s.in(1)};
  const bool is_packed = vectors[0].parts.size() == 1;
  const auto factor = [&](size_t which, size_t i) {
    const Held& vector = vectors[which];
    const bool is_signed = s.each.op == Op::OpSDot || (s.each.op == Op::OpSUDot && which == 0);
    const Value value = is_packed
                            ? ir::extract_bits(b, b.word(8), b.word(i * 8), vector[0], is_signed)
                        : is_signed ? signed_value(b, vector[i], vector.scalar())
                                    : vector[i];
    return resized(b, value, width, is_signed);
  };
  Value sum = b.constant(0, width);
  for (size_t i = 0; i < (is_packed ? 4 : vectors[0].parts.size()); ++i) {
    const Value first = factor(0, i);
    sum = b(Code::Add, sum, b(Code::Mul, first, factor(1, i)));
  }
  return {fitted(b, sum, s.scalar())};
}

}  // namespace

Value determinant_of(ir::Builder& b, const Parts& matrix, size_t side) {
  if (side == 1) return matrix[0];
  Parts cofactors;
  for (size_t row = 0; row < side; ++row) cofactors.push_back(cofactor_of(b, matrix, side, 0, row));
  return ir::dot_product(b, cofactors, matrix);
}

Parts inverse_of(ir::Builder& b, const Parts& matrix, size_t side) {
  const Value size = determinant_of(b, matrix, side);
  Parts inverse;
  for (size_t i = 0; i < side * side; ++i)
    inverse.push_back(b(Code::FDiv, cofactor_of(b, matrix, side, i % side, i / side), size));
  return inverse;
}

std::optional<Parts> lower_matrix(const Step& s) {
  using enum Op;
  const Op op = s.each.op;
  if (op >= OpSDot && op <= OpSUDot) return integer_dot(s);
  if (op != OpTranspose && op != OpAny && op != OpAll && (op < OpVectorTimesMatrix || op > OpDot))
    return std::nullopt;
  const Held first = s.in(0);
  const size_t size = first.parts.size(), columns = std::max(first.type->count, 1U);
  switch (op) {
    case OpTranspose:
      return s.for_each_part(
          [&](size_t i) { return first[i % columns * (size / columns) + i / columns]; });
    case OpAny:
    case OpAll: {
      Value all = first[0];
      for (size_t i = 1; i < size; ++i)
        all = s.b(op == OpAny ? Code::Or : Code::And, all, first[i]);
      return Parts{all};
    }
    case OpDot:
    case OpVectorTimesMatrix: return product_of(s, first, s.in(1), 1, size);
    case OpOuterProduct: return product_of(s, first, s.in(1), size, 1);
    default: return product_of(s, first, s.in(1), size / columns, columns);
  }
}

}  // namespace fp::vk::spirv

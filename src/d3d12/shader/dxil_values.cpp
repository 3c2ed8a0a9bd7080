#include "d3d12/shader/dxil_values.h"

#include <cstring>

#include "base/error.h"
#include "d3d12/shader/bitstream.h"
#include "d3d12/shader/dxil_listing.h"
#include "format/texel_decode.h"
#include "ir/compounds.h"

namespace fp::dxil {
namespace {

constexpr size_t kMostScalars = 4096;

}  // namespace

using ir::Code;

ir::Value Lowered::part(size_t index) const {
  if (index >= parts.size()) bad_input("its bitcode uses a value as another type");
  return parts[index];
}

Values::Values(const Program& program, ir::Builder& builder)
    : program(program), b(builder), declared(program, builder.module) {}

const Type& Values::type_of(ValueId id) const {
  return program.type(program.value(id, frame->function).type);
}

const Type& Values::first_scalar(TypeId id) const {
  while (program.type(id).is_aggregate()) id = program.part_of(id, 0).first;
  return program.type(id);
}

// The depth of types bounds this recursion, and that of write_constant().
void Values::add_leaves(TypeId id, uint64_t offset, std::vector<Leaf>& all, size_t& steps) const {
  if (++steps > kMostScalars) bad_input("one of its values has more than {} parts", kMostScalars);
  const Type& type = program.type(id);
  if (!type.is_aggregate() && type.code != VoidType) all.push_back({&type, offset});
  for (uint64_t index = 0;
       type.is_aggregate() && index < (type.is_sequence() ? type.count : type.parts.size());
       ++index) {
    const auto [part, at] = program.part_of(id, index);
    add_leaves(part, offset + at, all, steps);
  }
}

std::vector<Leaf> Values::leaves(TypeId type) const {
  std::vector<Leaf> all;
  size_t steps = 0;
  add_leaves(type, 0, all, steps);
  return all;
}

void Values::write_constant(ValueId id, TypeId type_id, std::span<uint8_t> into) {
  if (++constants_written_ > ir::kMostOps)
    bad_input("its constants have more than {} parts", ir::kMostOps);
  const Function* within = frame->function;
  const Definition& value = program.value(id, within);
  const auto put = [](std::span<uint8_t> bytes, uint64_t bits) {
    std::copy_n(view_bytes(&bits, sizeof bits).begin(), std::min(bytes.size(), sizeof bits),
                bytes.begin());
  };
  if (!program.type(type_id).is_aggregate())
    return put(into, program.bits_of(id, within).value_or(0));
  if (value.code != Aggregate && value.code != Numbers && value.code != Letters &&
      value.code != EndedLetters)
    return;
  for (const auto [index, field] : std::views::enumerate(value.fields)) {
    const auto [part, at] = program.part_of(type_id, index);
    const uint64_t size = program.type(part).size;
    if (at + size > into.size()) bad_input("one of its constants is larger than its type");
    value.code == Aggregate ? write_constant(field, part, into.subspan(at, size))
                            : put(into.subspan(at, size), field);
  }
}

Lowered Values::variable(ValueId id) {
  constexpr uint64_t kGroupSpace = 3;
  if (const auto resource = declared.by_variable.find(id); resource != declared.by_variable.end())
    return {
        .parts = {b.word(0)}, .kind = Lowered::Kind::ResourcePointer, .target = resource->second};
  const auto [known, is_new] = variables_.try_emplace(id);
  if (is_new) {
    const Definition& global = program.value(id);
    const uint64_t size = program.type(global.type).size;
    known->second =
        b.add_variable({.space = global.code == kGroupSpace ? ir::Space::Group : ir::Space::Private,
                        .name = plain_name(global.name)},
                       size);
    if (global.link && global.code != kGroupSpace) {
      Bytes& initial = b.module.variables.back().initial = Bytes(size);
      write_constant(*global.link, global.type, initial);
    }
  }
  return {.parts = {b.word(0)}, .kind = Lowered::Kind::Pointer, .target = known->second};
}

Lowered Values::constant(ValueId id, int depth) {
  const Definition& value = program.value(id, frame->function);
  if (value.code == ConstantCast) return get(field_at(value.fields, 2), depth + 1);
  if (value.code == ConstantPointer || value.code == ConstantInnerPointer) {
    // Pairs of a type and a value, which one more type may precede.
    const size_t first = value.fields.size() % 2;
    std::vector<ValueId> indices;
    for (size_t i = first + 3; i < value.fields.size(); i += 2) indices.push_back(value.fields[i]);
    return element_pointer(get(field_at(value.fields, first + 1), depth + 1),
                           field_at(program.type(field_at(value.fields, first)).parts, 0), indices,
                           depth + 1);
  }
  const std::vector<Leaf> all = leaves(value.type);
  Bytes bytes(all.empty() ? 0 : program.type(value.type).size);
  if (!all.empty()) write_constant(id, value.type, bytes);
  Lowered result;
  for (const auto [scalar, offset] : all) {
    uint64_t bits = 0;
    std::memcpy(&bits, &bytes[offset], scalar->size);
    if (scalar->bits() == 1) bits = -(bits & 1);
    result.parts.push_back(value.code == Undefined    ? b.undefined(width_for(*scalar))
                           : scalar->code == HalfType ? b.real(small_float(bits, 16))
                                                      : b.constant(bits, width_for(*scalar)));
  }
  return result;
}

// `depth` bounds the recursion through constants.
const Lowered& Values::get(ValueId id, int depth) {
  if (const auto known = frame->known.find(id); known != frame->known.end()) return known->second;
  const Definition::Kind kind = program.value(id, frame->function).kind;
  if (depth > 16 || (kind != Definition::Kind::Variable && kind != Definition::Kind::Constant))
    bad_input("its bitcode uses a value before it is made");
  Lowered made = kind == Definition::Kind::Variable ? variable(id) : constant(id, depth);
  return frame->known[id] = std::move(made);
}

Lowered Values::element_pointer(Lowered base, TypeId pointee, std::span<const ValueId> indices,
                                int depth) {
  // An index that would wrap around in bytes stays out of bounds.
  constexpr uint32_t kPastAnyElement = 2 * ir::kMostVariableBytes;
  const bool counts_resources = base.kind == Lowered::Kind::ResourcePointer;
  const auto size_of = [&](TypeId id) {
    uint64_t count = 1;
    for (; counts_resources && program.type(id).code == ArrayType; id = program.type(id).parts[0])
      count *= program.type(id).count;
    return counts_resources ? count : program.type(id).size;
  };
  ir::Value offset = base.part();
  for (const auto [place, id] : std::views::enumerate(indices)) {
    if (place > 0 && !program.type(pointee).is_sequence()) {
      const auto [field, at] =
          program.part_of(pointee, program.bits_of(id, frame->function).value_or(UINT32_MAX));
      offset = b(Code::Add, offset, b.word(counts_resources ? 0 : at));
      pointee = field;
      continue;
    }
    if (place > 0) pointee = program.type(pointee).parts[0];
    ir::Value index = get(id, depth).part();
    const std::optional<uint64_t> fixed = b.module.constant(index);
    if (b.width_of(index) == ir::Width::Wide)
      index = fixed ? b.word(*fixed) : b.convert(Code::ZeroExtend, index, ir::Width::Word);
    if (!fixed && !counts_resources)
      index =
          b(Code::UMin, index, b.word(kPastAnyElement / std::max<uint64_t>(size_of(pointee), 1)));
    offset = b(Code::Add, offset, b(Code::Mul, index, b.word(size_of(pointee))));
  }
  base.parts = {offset};
  return base;
}

Lowered Values::opaque(std::string_view lack, ir::Effect effect, std::vector<ir::Value> operands,
                       TypeId type) {
  const size_t count = leaves(type).size();
  return {.parts = std::vector(count, b.opaque(lack, effect, std::move(operands),
                                               count ? ir::Width::Word : ir::Width::None))};
}

ir::Value Values::narrowed(ir::Value value, const Type& scalar) {
  if (scalar.code == HalfType) return ir::round_to_half(b, value);
  if (scalar.bits() >= 32) return value;
  return scalar.bits() == 1 ? ir::extend_sign(b, value, 1)
                            : b(Code::And, value, b.word((1U << scalar.bits()) - 1));
}

ir::Value Values::with_sign(ir::Value value, const Type& scalar) {
  return scalar.code == IntegerType && scalar.bits() > 1 ? ir::extend_sign(b, value, scalar.bits())
                                                         : value;
}

ir::Value Values::from_bits(ir::Value bits, const Type& scalar) {
  return scalar.code == HalfType ? b(Code::FromHalf, bits) : narrowed(bits, scalar);
}

ir::Value Values::to_bits(ir::Value value, const Type& scalar) {
  return scalar.code == HalfType ? b(Code::ToHalf, value) : value;
}

}  // namespace fp::dxil

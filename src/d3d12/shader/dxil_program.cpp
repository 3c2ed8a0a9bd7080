#include "d3d12/shader/dxil_program.h"

#include "base/error.h"
#include "d3d12/shader/bitstream.h"

namespace fp::dxil {
namespace {

[[noreturn]] void unexpected(std::string_view wanted) {
  bad_input("its metadata has something else in place of {}", wanted);
}

template <class Item>
const Item& numbered(const std::vector<Item>& shared, const std::vector<Item>* own, uint64_t index,
                     std::string_view what) {
  if (index < shared.size()) return shared[index];
  if (!own || index - shared.size() >= own->size())
    bad_input("its bitcode refers to {} that it lacks", what);
  return (*own)[index - shared.size()];
}

}  // namespace

ValueId Instruction::operand(size_t index) const {
  if (index >= operands.size()) bad_input("its instruction {} lacks an operand", number);
  return operands[index];
}

const Type& Program::type(TypeId id) const { return numbered<Type>(types, nullptr, id, "a type"); }

std::pair<TypeId, uint64_t> Program::part_of(TypeId whole, uint64_t index) const {
  const Type& outer = type(whole);
  if (outer.is_sequence()) return {outer.parts[0], index * type(outer.parts[0]).size};
  if (outer.code != StructType || index >= outer.parts.size())
    bad_input("its bitcode names a field that its type lacks");
  uint64_t offset = 0;
  for (const TypeId earlier : std::span(outer.parts).first(index))
    offset = align_up(offset, type(earlier).alignment) + type(earlier).size;
  return {outer.parts[index], align_up(offset, type(outer.parts[index]).alignment)};
}

const Definition& Program::value(ValueId id, const Function* within) const {
  return numbered(values, within ? &within->values : nullptr, id, "a value");
}

std::optional<uint64_t> Program::bits_of(ValueId id, const Function* within) const {
  const Definition& found = value(id, within);
  if (found.kind != Definition::Kind::Constant) return std::nullopt;
  if (found.code == NullConstant) return 0;
  if (found.code == Real) return field_at(found.fields, 0);
  return found.code == Integer ? std::optional(signed_field(field_at(found.fields, 0)))
                               : std::nullopt;
}

std::optional<Intrinsic> Program::intrinsic(const Instruction& call, const Function& within) const {
  if (!value(call.callee).name.starts_with("dx.op.")) return std::nullopt;
  const uint64_t number = bits_of(call.operand(0), &within).value_or(UINT64_MAX);
  return static_cast<Intrinsic>(std::min<uint64_t>(number, std::to_underlying(Intrinsic::Newer)));
}

const Piece& Program::piece(Node id, const Function* within) const {
  return numbered(pieces, within ? &within->pieces : nullptr, id - 1, "metadata");
}

std::span<const Node> Program::named(const std::string& name) const {
  const auto found = names.find(name);
  return found == names.end() ? std::span<const Node>() : found->second;
}

std::span<const Node> Program::operands(Node node) const {
  if (node == 0) return {};
  const Piece& found = piece(node);
  if (found.code != MetadataNode && found.code != DistinctNode) unexpected("a node");
  return found.fields;
}

Node Program::operand(Node node, size_t index) const { return field_at(operands(node), index); }

Node Program::tagged(Node node, uint32_t tag) const {
  constexpr size_t kMostOperands = 64;  // DXIL has fewer than 32 tags.
  const auto all = operands(node);
  if (all.size() > kMostOperands) unexpected("a list of tags");
  for (size_t i = 0; i + 1 < all.size(); i += 2) {
    if (integer(all[i]) == tag) return all[i + 1];
  }
  return 0;
}

std::string Program::string(Node id) const {
  const Piece& found = piece(id);
  if (found.code != MetadataString) unexpected("a string");
  return {found.fields.begin(), found.fields.end()};
}

uint32_t Program::integer(Node id) const {
  const std::optional<uint64_t> found = bits_of(value_of(id));
  if (!found) unexpected("a number");
  return *found;
}

TypeId Program::type_of(Node id) const {
  if (piece(id).code != MetadataValue) unexpected("a value");
  return field_at(piece(id).fields, 0);
}

ValueId Program::value_of(Node id, const Function* within) const {
  if (piece(id, within).code != MetadataValue) unexpected("a value");
  return field_at(piece(id, within).fields, 1);
}

}  // namespace fp::dxil

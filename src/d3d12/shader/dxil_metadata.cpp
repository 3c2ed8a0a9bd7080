#include "d3d12/shader/dxil_metadata.h"

#include <utility>

#include "base/error.h"
#include "d3d12/shader/dxil_codes.h"

namespace fp {
namespace {

using namespace dxil;
using Entry = Bitstream::Entry;

[[noreturn]] void unexpected(std::string_view wanted) {
  bad_input("its metadata has something else in place of {}", wanted);
}

}  // namespace

DxilMetadata::DxilMetadata(ByteView bitcode) {
  Bitstream stream(bitcode);
  while (stream.next() != Entry::Block || stream.id() != ModuleBlock) continue;
  read_module(stream);
}

void DxilMetadata::read_module(Bitstream& stream) {
  stream.enter();
  for (Entry entry = stream.next(); entry != Entry::End; entry = stream.next()) {
    const uint64_t id = stream.id();
    if (entry == Entry::Record) {
      if (defines_value(id)) integers_.emplace_back();
      continue;
    }
    const auto read = id == TypesBlock       ? &DxilMetadata::read_type
                      : id == ConstantsBlock ? &DxilMetadata::read_constant
                      : id == MetadataBlock  ? &DxilMetadata::read_piece
                                             : nullptr;
    if (!read) continue;
    stream.enter();
    for (Entry inner = stream.next(); inner != Entry::End; inner = stream.next()) {
      if (inner == Entry::Record) (this->*read)(stream.id(), stream.fields());
    }
  }
}

void DxilMetadata::read_type(uint64_t code, std::span<const uint64_t> fields) {
  if (code == TypeCount) return;
  if (code == StructName) {
    next_name_.assign(fields.begin(), fields.end());
    return;
  }
  Type& added = types_.emplace_back(code == UnnamedStructType ? uint64_t{StructType} : code);
  added.name = std::exchange(next_name_, {});
  if (added.code == StructType) {
    field_at(fields, 0);  // Whether it is packed.
    added.parts.assign(fields.begin() + 1, fields.end());
  }
  if (code == PointerType) added.parts = {field_at(fields, 0)};
  if (code == ArrayType || code == VectorType) added.parts = {field_at(fields, 1)};
  if (code == ArrayType || code == VectorType || code == IntegerType) {
    added.count = field_at(fields, 0);
  }
}

void DxilMetadata::read_constant(uint64_t code, std::span<const uint64_t> fields) {
  if (code == SetConstantType) return;
  std::optional<uint32_t>& added = integers_.emplace_back();
  if (code == NullConstant) added = 0;
  if (code == Integer) {
    const uint64_t size = field_at(fields, 0) >> 1;  // The lowest bit is the sign.
    added = (fields[0] & 1) != 0 ? -size : size;
  }
}

void DxilMetadata::read_piece(uint64_t code, std::span<const uint64_t> fields) {
  if (code == MetadataName) {
    next_name_.assign(fields.begin(), fields.end());
  } else if (code == NamedNode) {
    std::vector<Id>& nodes = named_[std::exchange(next_name_, {})];
    for (const uint64_t index : fields) nodes.push_back(index + 1);
  } else if (code != MetadataKind) {
    pieces_.push_back({code, {fields.begin(), fields.end()}});
  }
}

const DxilMetadata::Piece& DxilMetadata::piece(Id id) const {
  if (id - 1 >= pieces_.size()) bad_input("its metadata refers to a piece that it lacks");
  return pieces_[id - 1];
}

const DxilMetadata::Piece& DxilMetadata::value(Id id) const {
  if (piece(id).code != MetadataValue) unexpected("a value");
  return piece(id);
}

std::span<const DxilMetadata::Id> DxilMetadata::named(const std::string& name) const {
  const auto found = named_.find(name);
  return found == named_.end() ? std::span<const Id>() : found->second;
}

std::span<const DxilMetadata::Id> DxilMetadata::operands(Id node) const {
  if (node == 0) return {};
  const Piece& found = piece(node);
  if (found.code != MetadataNode && found.code != DistinctNode) unexpected("a node");
  return found.fields;
}

DxilMetadata::Id DxilMetadata::operand(Id node, size_t index) const {
  return field_at(operands(node), index);
}

DxilMetadata::Id DxilMetadata::tagged(Id node, uint32_t tag) const {
  constexpr size_t kMostOperands = 64;  // DXIL has fewer than 32 tags.
  const auto all = operands(node);
  if (all.size() > kMostOperands) unexpected("a list of tags");
  for (size_t i = 0; i + 1 < all.size(); i += 2) {
    if (integer(all[i]) == tag) return all[i + 1];
  }
  return 0;
}

std::string DxilMetadata::string(Id id) const {
  const Piece& found = piece(id);
  if (found.code != MetadataString) unexpected("a string");
  return {found.fields.begin(), found.fields.end()};
}

uint32_t DxilMetadata::integer(Id id) const {
  const uint64_t number = value_of(id);
  const std::optional<uint32_t> found =
      number < integers_.size() ? integers_[number] : std::nullopt;
  if (!found) unexpected("an integer");
  return *found;
}

uint64_t DxilMetadata::type_of(Id id) const { return field_at(value(id).fields, 0); }

uint64_t DxilMetadata::value_of(Id id) const { return field_at(value(id).fields, 1); }

const DxilMetadata::Type& DxilMetadata::type(uint64_t id) const {
  if (id >= types_.size()) bad_input("its bitcode uses an undefined type");
  return types_[id];
}

}  // namespace fp

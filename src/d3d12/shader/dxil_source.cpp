// Reads a DXIL module's debug information.
#include "d3d12/shader/bitstream.h"
#include "d3d12/shader/dxil_listing.h"
#include "d3d12/shader/program_fields.h"

namespace fp::dxil {
namespace {

// The place of each file among those that were embedded.
std::map<std::string, uint32_t> add_files(const Program& p, ir::Listing& listing) {
  std::map<std::string, uint32_t> places;
  for (const Node node : p.named("dx.source.contents")) {
    const std::string name = p.string(p.operand(node, 0));
    places[plain_path(name)] = listing.files.size();
    listing.files.push_back({.name = name, .text = p.string(p.operand(node, 1))});
  }
  return places;
}

// Empty if the scope names none.
std::string file_of(const Program& p, Node scope) {
  const Piece& piece = p.piece(scope);
  if (piece.code != DebugFunction && piece.code != DebugBlock && piece.code != DebugBlockFile)
    return "";
  const Node file = field_at(piece.fields, piece.code == DebugFunction ? 4 : 2);
  return file ? p.string(field_at(p.piece(file).fields, 1)) : "";
}

// Derived and composite types have their fields in the same places.
enum TypeField : uint8_t { Tag = 1, Name, Base = 6, Size, Offset = 9, Elements = 11 };

// Goes through aliases and qualifiers. Null if it leads to no type.
const Piece* underlying(const Program& p, Node type) {
  for (int step = 0; step < 16 && type; ++step) {
    const Piece& piece = p.piece(type);
    if (piece.code != DebugDerivedType)
      return piece.code == DebugBasicType || piece.code == DebugCompositeType ? &piece : nullptr;
    type = field_at(piece.fields, Base);
  }
  return nullptr;
}

uint64_t bits_in(const Piece* type) {
  return !type ? 0 : field_at(type->fields, type->code == DebugBasicType ? 3 : Size);
}

// Steps into the member or the element that holds the bit.
const Piece* inner_type(const Program& p, const Piece& whole, uint64_t& bit, std::string& path) {
  constexpr uint64_t kArray = 0x01, kMember = 0x0d, kBaseClass = 0x1c;
  if (field_at(whole.fields, Tag) == kArray) {
    const Piece* element = underlying(p, field_at(whole.fields, Base));
    const uint64_t size = bits_in(element);
    if (size == 0) return nullptr;
    path += text("[{}]", bit / size);
    bit %= size;
    return element;
  }
  for (const Node node : p.operands(field_at(whole.fields, Elements))) {
    const Piece& member = p.piece(node);
    if (member.code != DebugDerivedType) continue;
    const uint64_t tag = field_at(member.fields, Tag), offset = field_at(member.fields, Offset);
    const Piece* type = underlying(p, field_at(member.fields, Base));
    if ((tag != kMember && tag != kBaseClass) || bit < offset || bit - offset >= bits_in(type))
      continue;
    if (const Node name = field_at(member.fields, Name)) path += "." + p.string(name);
    bit -= offset;
    return type;
  }
  return nullptr;
}

}  // namespace

void add_source(const Program& p, ir::Listing& listing) {
  const std::map<std::string, uint32_t> places = add_files(p, listing);
  for (const Function& function : p.functions) {
    for (const Instruction& each : function.blocks | std::views::join) {
      if (!each.notes.empty() || !each.scope) continue;
      const auto file = places.find(plain_path(file_of(p, each.scope)));
      if (file == places.end()) continue;
      listing.instructions.at(each.number).file = file->second;
      listing.instructions.at(each.number).line = each.line;
    }
  }
}

ir::Label source_label(const Program& p, Node variable, Node expression, uint64_t first_bit) {
  constexpr uint64_t kBitPiece = 0x9d;
  constexpr uint64_t kBoolean = 2, kFloat = 4, kSigned = 5;
  const std::vector<uint64_t>& fields = p.piece(variable).fields;
  const std::vector<uint64_t>& steps = p.piece(expression).fields;
  if (steps.size() > 2 && steps[1] == kBitPiece) first_bit += steps[2];
  ir::Label label{.text = field_at(fields, 3) ? p.string(fields[3]) : "?", .in_source = true};
  const Piece* type = underlying(p, field_at(fields, 6));
  for (int depth = 0; depth < 32 && type && type->code == DebugCompositeType; ++depth)
    type = inner_type(p, *type, first_bit, label.text);
  if (type && type->code == DebugBasicType) {
    const uint64_t encoding = field_at(type->fields, 5);
    label.number = encoding == kFloat     ? ir::Number::Float
                   : encoding == kSigned  ? ir::Number::Int
                   : encoding == kBoolean ? ir::Number::Bool
                                          : ir::Number::Uint;
  }
  return label;
}

}  // namespace fp::dxil

// Reads bitcode into a Program.
//
// Bitcode never states a value's number. Globals, constants, arguments and instructions with a
// result each take the next one, so all of them have to be counted to tell what an operand names.
#include <functional>

#include "base/error.h"
#include "d3d12/shader/bitstream.h"
#include "d3d12/shader/container.h"
#include "d3d12/shader/dxil_program.h"

namespace fp::dxil {
namespace {

class BitcodeReader {
  using Entry = Bitstream::Entry;
  using Kind = Definition::Kind;

 public:
  BitcodeReader(ByteView bitcode, Program::Wanted wanted, Program& program)
      : stream_(bitcode), wanted_(wanted), p_(program) {}

  void read() {
    while (stream_.next() != Entry::Block || stream_.id() != ModuleBlock) continue;
    read_block([this] { read_global(); }, [this] { read_inner_block(); });
  }

 private:
  void read_block(
      const std::function<void()>& on_record, const std::function<void()>& on_block = [] {}) {
    stream_.enter();
    for (Entry entry = stream_.next(); entry != Entry::End; entry = stream_.next())
      entry == Entry::Record ? on_record() : on_block();
  }

  void read_inner_block() {
    const uint64_t id = stream_.id();
    if (id == ConstantsBlock) return read_block([this] { read_constant(); });
    if (id == MetadataBlock) return read_block([this] { read_piece(); });
    if (function_) return;
    if (id == TypesBlock) return read_block([this] { read_type(); });
    if (id == SymbolsBlock) return read_block([this] { read_symbol(); });
    if (id == AttributesBlock) return read_block([this] { p_.attributes += text_from(0); });
    if (id == FunctionBlock && wanted_ == Program::Wanted::Everything) read_body();
  }

  uint64_t field(size_t index) const { return field_at(stream_.fields(), index); }
  std::vector<uint64_t> fields_from(size_t first) const {
    const auto all = stream_.fields();
    return {all.begin() + std::min(first, all.size()), all.end()};
  }
  std::string text_from(size_t first) const {
    const std::vector<uint64_t> letters = fields_from(first);
    return {letters.begin(), letters.end()};
  }

  std::vector<Definition>& own_values() { return function_ ? function_->values : p_.values; }
  ValueId next_value() const {
    return p_.values.size() + (function_ ? function_->values.size() : 0);
  }

  // Only a pointer may name a later type, so no type holds itself.
  TypeId add_type(Type type) {
    constexpr uint32_t kDeepest = 64;
    constexpr uint64_t kLargest = uint64_t{1} << 32;
    if (type.is_aggregate()) {
      for (const TypeId id : type.parts) {
        const Type& part = p_.type(id);
        type.size =
            std::min(kLargest,
                     align_up(type.size, part.alignment) +
                         part.size * (type.is_sequence() ? std::min(type.count, kLargest - 1) : 1));
        type.alignment = std::max(type.alignment, part.alignment);
        type.depth = std::max(type.depth, part.depth + 1);
      }
      type.size = align_up(type.size, type.alignment);
      if (type.depth > kDeepest) bad_input("its types nest more than {} deep", kDeepest);
    } else {
      const uint64_t bits = type.code == IntegerType  ? type.count
                            : type.code == HalfType   ? 16
                            : type.code == DoubleType ? 64
                                                      : 32;
      if (bits - 1 >= 64) bad_input("it has an integer of {} bits", bits);
      type.size = type.alignment = bits == 1 ? kWord : std::bit_ceil(align_up(bits, 8) / 8);
    }
    p_.types.push_back(std::move(type));
    return p_.types.size() - 1;
  }

  // One that a result has, and that the bitcode need not list.
  TypeId implied(uint64_t code, uint64_t count = 0, const std::vector<TypeId>& parts = {}) {
    const auto [known, is_new] = implied_.try_emplace({code, count, parts});
    if (is_new) known->second = add_type({.code = code, .count = count, .parts = parts});
    return known->second;
  }

  void read_type() {
    const uint64_t code = stream_.id();
    if (code == TypeCount) return;
    if (code == StructName) {
      next_name_ = text_from(0);
      return;
    }
    Type type{.code = code == UnnamedStructType ? uint64_t{StructType} : code,
              .name = std::exchange(next_name_, {})};
    if (type.code == StructType || code == FunctionType) type.parts = fields_from(1);
    if (code == PointerType) type = {.code = code, .count = field(1), .parts = {field(0)}};
    if (type.is_sequence()) type.parts = {field(1)};
    if (type.is_sequence() || code == IntegerType) type.count = field(0);
    add_type(std::move(type));
  }

  void read_global() {
    constexpr uint64_t kStatesItsType = 2;
    if (!defines_value(stream_.id())) return;
    Definition& added =
        p_.values.emplace_back(Definition{.kind = Kind::Argument, .type = field(0)});
    if (stream_.id() == FunctionHeader) {
      added.kind = Kind::Function;
      if (p_.type(added.type).code == PointerType) added.type = p_.type(added.type).parts[0];
      if (p_.type(added.type).code != FunctionType || p_.type(added.type).parts.empty())
        bad_input("a function of its bitcode has no function type");
      if (const bool only_declared = field(2) != 0; only_declared) return;
      added.link = bodies_.size();
      bodies_.push_back(p_.values.size() - 1);
    } else if (stream_.id() == GlobalVariable) {
      added.kind = Kind::Variable;
      added.code = field(1) & kStatesItsType ? field(1) >> 2 : p_.type(added.type).count;
      if (!(field(1) & kStatesItsType)) added.type = field_at(p_.type(added.type).parts, 0);
      if (field(2) != 0) added.link = field(2) - 1;
    }
  }

  void read_symbol() {
    if (field(0) < p_.values.size()) p_.values[field(0)].name = text_from(1);
  }

  void read_constant() {
    if (stream_.id() == SetConstantType) {
      constant_type_ = field(0);
    } else {
      own_values().push_back({.kind = Kind::Constant,
                              .type = constant_type_,
                              .code = stream_.id(),
                              .fields = fields_from(0)});
    }
  }

  void read_piece() {
    if (stream_.id() == MetadataName) {
      next_name_ = text_from(0);
    } else if (stream_.id() == NamedNode) {
      std::vector<Node>& nodes = p_.names[std::exchange(next_name_, {})];
      for (const uint64_t index : stream_.fields()) nodes.push_back(index + 1);
    } else if (stream_.id() != MetadataKind) {
      (function_ ? function_->pieces : p_.pieces).push_back({stream_.id(), fields_from(0)});
    }
  }

  void read_body() {
    if (p_.functions.size() == bodies_.size())
      bad_input("its bitcode has a body without a function");
    function_ = &p_.functions.emplace_back(Function{.id = bodies_[p_.functions.size()]});
    for (const TypeId parameter :
         p_.type(p_.values[function_->id].type).parts | std::views::drop(1))
      function_->values.push_back({.kind = Kind::Argument, .type = parameter});
    read_block([this] { read_instruction(); }, [this] { read_inner_block(); });
    if (function_->blocks.empty() || !function_->blocks.back().back().ends_block())
      bad_input("one of its blocks has no end");
    function_ = nullptr;
  }

  void read_instruction() {
    const uint64_t code = stream_.id();
    std::vector<std::vector<Instruction>>& blocks = function_->blocks;
    if (code == DeclareBlocks) return;
    if (code == Location || code == SameLocation) {
      if (code == Location) location_ = {field(0), field(2)};
      if (!blocks.empty())
        std::tie(blocks.back().back().line, blocks.back().back().scope) = location_;
      return;
    }
    if (code > CompareExchange) shape_of(code);
    if (blocks.empty() || blocks.back().back().ends_block()) blocks.emplace_back();
    Instruction added{.code = static_cast<InstructionCode>(code), .number = instructions_};
    const bool has_result = code == Call  ? read_call(added)
                            : code == Phi ? read_phi(added)
                                          : read_plain(added);
    instructions_ += added.notes.empty();
    if (has_result) {
      added.result = next_value();
      function_->values.push_back({.kind = Kind::Result, .type = added.type, .link = added.number});
    }
    blocks.back().push_back(std::move(added));
  }

  // An operand is a distance back from the next value's number, and wraps around to point ahead.
  ValueId named(uint64_t distance) const { return next_value() - static_cast<ValueId>(distance); }

  // These three tell whether it has a result.
  bool read_plain(Instruction& added) {
    const RecordShape shape = shape_of(added.code);
    const auto fields = stream_.fields();
    std::vector<TypeId> types;
    size_t at = 0;
    for (size_t letter = 0; at < fields.size() && letter < shape.fields.size(); ++at) {
      const char kind = shape.fields[letter];
      (kind == '-' ? added.rest.push_back(fields[at])
                   : added.operands.push_back(named(fields[at])));
      if (kind == 't')
        types.push_back(added.operands.back() >= next_value()
                            ? field(++at)
                            : p_.value(added.operands.back(), function_).type);
      if (shape.fields.substr(letter + 1) != "*") ++letter;
    }
    std::ranges::copy(fields_from(at), std::back_inserter(added.rest));
    if (added.code == Branch) added.blocks = std::exchange(added.rest, {});
    for (size_t i = 1; added.code == Switch && i < added.rest.size(); ++i)
      i % 2 ? added.blocks.push_back(added.rest[i]) : added.operands.push_back(added.rest[i]);
    if (shape.has_result) added.type = result_type(added, types);
    return shape.has_result;
  }

  // `types` are those of its operands of the kind `t`.
  TypeId result_type(const Instruction& each, std::span<const TypeId> types) {
    switch (each.code) {
      case Alloca:
      case ElementPointer: return implied(PointerType, 0, {implied(VoidType)});
      case Cast:
      case Load:
      case AtomicLoad: return field_at(each.rest, 0);
      case AtomicModify: return p_.value(each.operand(1), function_).type;
      case CompareExchange:
        return implied(StructType, 0, {field_at(types, 1), implied(IntegerType, 1)});
      case ExtractElement: return p_.part_of(field_at(types, 0), 0).first;
      case ExtractValue:
        return std::ranges::fold_left(
            each.rest, field_at(types, 0),
            [&](TypeId whole, uint64_t index) { return p_.part_of(whole, index).first; });
      case ShuffleVector:
        return implied(VectorType, p_.type(p_.value(each.operand(2), function_).type).count,
                       {p_.part_of(field_at(types, 0), 0).first});
      case Compare: {
        const TypeId truth = implied(IntegerType, 1);
        const Type& compared = p_.type(field_at(types, 0));
        return compared.code == VectorType ? implied(VectorType, compared.count, {truth}) : truth;
      }
      default: return field_at(types, 0);
    }
  }

  // After its type come pairs of a signed distance and a block.
  bool read_phi(Instruction& added) {
    added.type = field(0);
    for (size_t i = 1; i + 1 < stream_.fields().size(); i += 2) {
      added.operands.push_back(named(signed_field(field(i))));
      added.blocks.push_back(field(i + 1));
    }
    return true;
  }

  bool read_call(Instruction& added) {
    constexpr uint64_t kStatesItsType = 1 << 15;
    const size_t callee_at = field(1) & kStatesItsType ? 3 : 2;
    added.callee = named(field(callee_at));
    if (p_.value(added.callee, function_).kind != Kind::Function)
      bad_input("its bitcode calls what is not a function");
    const std::vector<TypeId>& signature = p_.type(p_.value(added.callee).type).parts;
    for (size_t i = 1; i < signature.size(); ++i) {
      const ValueId argument = named(field(callee_at + i));
      p_.type(signature[i]).code == MetadataType ? added.notes.push_back(Node{argument} + 1)
                                                 : added.operands.push_back(argument);
    }
    added.type = signature.front();
    return p_.type(added.type).code != VoidType;
  }

  Bitstream stream_;
  Program::Wanted wanted_;
  Program& p_;
  Function* function_ = nullptr;
  std::vector<ValueId> bodies_;
  std::map<std::tuple<uint64_t, uint64_t, std::vector<TypeId>>, TypeId> implied_;
  std::string next_name_;  // A name comes in a record of its own, before what it names.
  TypeId constant_type_ = 0;
  std::pair<uint32_t, Node> location_;
  uint32_t instructions_ = 0;
};

}  // namespace

RecordShape shape_of(uint64_t code) {
  switch (code) {
    case Unreachable:
    case Fence: return {"", false};
    case Return: return {"t", false};
    case Branch: return {"--v", false};
    case Switch: return {"-v", false};
    case Store:
    case AtomicStore: return {"tt", false};
    case Alloca: return {"", true};
    case Cast:
    case Load:
    case AtomicLoad:
    case ExtractValue: return {"t", true};
    case BinaryOperation:
    case Compare:
    case AtomicModify: return {"tv", true};
    case ExtractElement:
    case InsertValue: return {"tt", true};
    case InsertElement:
    case Select: return {"tvt", true};
    case ShuffleVector: return {"tvv", true};
    case CompareExchange: return {"ttv", true};
    case ElementPointer: return {"--t*", true};
    default: bad_input("its bitcode has instruction {}, which DXIL does not allow", code);
  }
}

ByteView bitcode_of(ByteView part) {
  constexpr uint32_t kBitcodeHeaderOffset = 8;
  ByteReader header = reader_at(part, kBitcodeHeaderOffset);
  const ByteView from_header = header.rest();
  header.take(2 * kWord);  // Its tag and version.
  ByteReader bitcode = reader_at(from_header, header.get<uint32_t>());
  return bitcode.take(header.get<uint32_t>());
}

Program::Program(ByteView part, Wanted wanted) : version(ByteReader(part).get<uint32_t>()) {
  BitcodeReader(bitcode_of(part), wanted, *this).read();
}

}  // namespace fp::dxil

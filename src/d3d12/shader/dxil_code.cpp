#include "d3d12/shader/dxil_code.h"

#include "base/error.h"
#include "d3d12/shader/bitstream.h"
#include "d3d12/shader/dxil_codes.h"

// Bitcode never states a value's number. Globals, constants, arguments and instructions with a
// result each take the next one, so all of them have to be counted to tell what an operand names.

namespace fp::dxil {
namespace {

using Entry = Bitstream::Entry;

struct TypeRecord {
  uint64_t code = 0;
  std::vector<uint64_t> signature;  // Of a function: its result's type, then its parameters'.
};

class ModuleReader {
 public:
  ModuleReader(Bitstream& stream, Code& code) : stream_(stream), code_(code) {}

  void read() {
    read_block([this] { read_global(); }, [this] { read_inner_block(); });
  }

 private:
  void read_block(auto on_record, auto on_block) {
    stream_.enter();
    for (Entry entry = stream_.next(); entry != Entry::End; entry = stream_.next()) {
      entry == Entry::Record ? on_record() : on_block();
    }
  }

  void read_records(auto on_record) {
    read_block(on_record, [] {});
  }

  void read_inner_block() {
    switch (stream_.id()) {
      case TypesBlock: read_records([this] { read_type(); }); break;
      case SymbolsBlock: read_records([this] { read_symbol(); }); break;
      case ConstantsBlock: read_records([this] { read_constant(); }); break;
      case FunctionBlock: read_body(); break;
      default: break;
    }
  }

  void read_global() {
    const uint64_t code = stream_.id();
    if (code == FunctionHeader) {
      function_types_[next_value_] = field_at(stream_.fields(), 0);
      const bool only_declared = field_at(stream_.fields(), 2) != 0;
      if (!only_declared) bodies_.push_back(next_value_);
    }
    if (code == GlobalVariable) code_.variables.push_back(next_value_);
    if (defines_value(code)) ++next_value_;
  }

  void read_type() {
    if (stream_.id() == TypeCount || stream_.id() == StructName) return;
    TypeRecord& added = types_.emplace_back(stream_.id());
    if (const auto fields = stream_.fields(); added.code == FunctionType && !fields.empty()) {
      added.signature.assign(fields.begin() + 1, fields.end());
    }
  }

  void read_symbol() {
    const auto fields = stream_.fields();
    const auto value = static_cast<ValueId>(field_at(fields, 0));
    if (function_types_.contains(value))
      code_.function_names.try_emplace(value, fields.begin() + 1, fields.end());
  }

  void read_constant() {
    const auto fields = stream_.fields();
    if (stream_.id() == SetConstantType) return;
    const ValueId value = unique(next_value_++);
    switch (stream_.id()) {
      case NullConstant: code_.integers[value] = 0; break;
      case Integer: code_.integers[value] = signed_field(field_at(fields, 0)); break;
      case Aggregate:
        for (const uint64_t field : fields) code_.aggregates[value].push_back(unique(field));
        break;
      case ConstantCast: code_.bases[value] = unique(field_at(fields, 2)); break;
      // Pairs of a type and a value, which one more type may precede.
      case ConstantPointer:
      case ConstantInnerPointer:
        code_.bases[value] = unique(field_at(fields, 1 + fields.size() % 2));
        break;
      default: break;
    }
  }

  const TypeRecord& type(uint64_t id) const {
    if (id >= types_.size()) bad_input("its bitcode uses an undefined type");
    return types_[id];
  }

  std::span<const uint64_t> signature_of(ValueId function) const {
    const auto found = function_types_.find(function);
    if (found == function_types_.end()) bad_input("its bitcode calls what is not a function");
    const std::vector<uint64_t>& signature = type(found->second).signature;
    if (signature.empty()) bad_input("a function of its bitcode has no function type");
    return signature;
  }

  void read_body() {
    const size_t index = code_.functions.size();
    if (index == bodies_.size()) bad_input("its bitcode has a body without a function");
    first_local_ = next_value_;
    next_value_ += static_cast<ValueId>(signature_of(bodies_[index]).size() - 1);
    code_.functions.emplace_back();
    read_block([this] { read_instruction(); },
               [this] {
                 if (stream_.id() == ConstantsBlock) read_records([this] { read_constant(); });
               });
    earlier_locals_ += next_value_ - first_local_;
    next_value_ = first_local_;
  }

  void read_instruction() {
    const uint64_t code = stream_.id();
    if (code == DeclareBlocks || code == Location || code == SameLocation) return;
    Instruction& added = code_.functions.back().emplace_back(static_cast<InstructionCode>(code));
    const bool has_result = code == Call  ? read_call(added)
                            : code == Phi ? read_phi(added)
                                          : read_plain(added);
    if (has_result) added.result = unique(next_value_++);
  }

  // These three tell whether it has a result.
  bool read_plain(Instruction& added) {
    constexpr uint64_t kExchangeOperation = 0;
    constexpr uint64_t kAddOperation = 0;
    const RecordShape shape = shape_of(stream_.id());
    const auto fields = stream_.fields();
    size_t field = 0;
    for (size_t letter = 0; field < fields.size() && letter < shape.fields.size(); ++field) {
      const char kind = shape.fields[letter];
      if (kind != '-') added.operands.push_back(unique(named(fields[field])));
      if (kind == 't' && named(fields[field]) >= next_value_) ++field;
      if (shape.fields.substr(letter + 1) != "*") ++letter;
    }
    if (added.code == AtomicModify) added.exchanges = field_at(fields, field) == kExchangeOperation;
    if (added.code == BinaryOperation) added.adds = field_at(fields, field) == kAddOperation;
    if (added.code == ExtractValue) added.member = field_at(fields, field);
    if (added.code == Branch) added.blocks = {field_at(fields, 0)};
    if (added.code == Branch && fields.size() > 1) added.blocks.push_back(fields[1]);
    for (size_t i = 2; added.code == Switch && i < fields.size(); i += 2)
      added.blocks.push_back(fields[i]);
    return shape.has_result;
  }

  // After its type come pairs of a signed distance and a block.
  bool read_phi(Instruction& added) {
    const auto fields = stream_.fields();
    for (size_t i = 1; i + 1 < fields.size(); i += 2) {
      added.operands.push_back(unique(named(signed_field(fields[i]))));
      added.blocks.push_back(fields[i + 1]);
    }
    return true;
  }

  bool read_call(Instruction& added) {
    constexpr uint64_t kStatesItsType = 1 << 15;
    const auto fields = stream_.fields();
    const size_t callee_field = (field_at(fields, 1) & kStatesItsType) != 0 ? 3 : 2;
    const ValueId callee = named(field_at(fields, callee_field));
    const auto signature = signature_of(callee);
    added.callee = code_.function_names[callee];
    for (size_t i = 1; i < signature.size(); ++i) {
      const uint64_t argument = field_at(fields, callee_field + i);
      // Debug information is numbered apart from values.
      if (type(signature[i]).code != MetadataType)
        added.operands.push_back(unique(named(argument)));
    }
    return type(signature.front()).code != VoidType;
  }

  // The lowest bit is the sign.
  static uint32_t signed_field(uint64_t field) {
    return (field & 1) != 0 ? -(field >> 1) : field >> 1;
  }

  // An operand is a distance back from the next value's number, and wraps around to point ahead.
  ValueId named(uint64_t distance) const { return next_value_ - static_cast<ValueId>(distance); }

  // In the bitcode, every function numbers its own values from the same start.
  ValueId unique(uint64_t number) const {
    return number < first_local_ ? number : number + earlier_locals_;
  }

  Bitstream& stream_;
  Code& code_;
  std::vector<TypeRecord> types_;
  std::map<ValueId, uint64_t> function_types_;
  std::vector<ValueId> bodies_;
  ValueId next_value_ = 0;
  ValueId first_local_ = kNoValue;
  ValueId earlier_locals_ = 0;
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

std::string_view Instruction::operation() const {
  constexpr std::string_view kPrefix = "dx.op.";
  if (!callee.starts_with(kPrefix)) return {};
  const std::string_view name = callee.substr(kPrefix.size());
  return name.substr(0, name.find('.'));
}

Code::Code(ByteView bitcode) {
  Bitstream stream(bitcode);
  while (stream.next() != Entry::Block || stream.id() != ModuleBlock) continue;
  ModuleReader(stream, *this).read();
}

std::optional<uint32_t> Code::integer(ValueId value) const {
  const auto found = integers.find(value);
  return found == integers.end() ? std::nullopt : std::optional(found->second);
}

std::optional<uint32_t> Code::member(ValueId aggregate, size_t index) const {
  const auto found = aggregates.find(aggregate);
  if (found == aggregates.end()) return integer(aggregate);
  return index < found->second.size() ? integer(found->second[index]) : std::nullopt;
}

}  // namespace fp::dxil

#include "d3d12/shader/dxil_atomics.h"

#include <algorithm>
#include <map>
#include <string>

#include "base/error.h"
#include "d3d12/shader/bitstream.h"
#include "d3d12/shader/dxil_codes.h"

// Bitcode never states a value's number. Globals, constants, arguments and instructions with a
// result each take the next one, so all of them have to be counted to tell what an operand names.

namespace fp {
namespace {

using namespace dxil;
using Entry = Bitstream::Entry;
using ValueId = uint32_t;
constexpr ValueId kNoValue = UINT32_MAX;

enum InstructionCode : uint8_t {
  DeclareBlocks = 1,
  BinaryOperation = 2,
  Cast = 3,
  ExtractElement = 6,
  InsertElement = 7,
  ShuffleVector = 8,
  Return = 10,
  Branch = 11,
  Switch = 12,
  Unreachable = 15,
  Phi = 16,
  Alloca = 19,
  Load = 20,
  ExtractValue = 26,
  InsertValue = 27,
  Compare = 28,
  Select = 29,
  SameLocation = 33,
  Call = 34,
  Location = 35,
  Fence = 36,
  AtomicModify = 38,
  AtomicLoad = 41,
  ElementPointer = 43,
  Store = 44,
  AtomicStore = 45,
  CompareExchange = 46
};
// The first argument of a dx.op function.
enum Operation : uint8_t {
  CreateHandle = 57,
  AtomicBinOp = 78,
  AtomicCompareExchange = 79,
  AnnotateHandle = 216,
  CreateHandleFromBinding = 217
};

// A letter for each leading field: `v` a value, `t` a value that its type follows if it is defined
// further on, and `-` anything else. A final `*` repeats the letter before it.
struct RecordShape {
  std::string_view fields;
  bool has_result = false;
};

RecordShape shape_of(uint64_t code) {
  switch (code) {
    case DeclareBlocks:
    case Unreachable:
    case SameLocation:
    case Location:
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

struct TypeRecord {
  uint64_t code = 0;
  std::vector<uint64_t> signature;  // Of a function: its result's type, then its parameters'.
};

struct Function {
  uint64_t type = 0;
  std::string name;
  bool called = false;
  bool result_used = false;
};

bool shows_order(const Function& function) {
  if (function.name.starts_with("dx.op.bufferUpdateCounter")) return function.called;
  return function.result_used && (function.name.starts_with("dx.op.atomicBinOp") ||
                                  function.name.starts_with("dx.op.atomicCompareExchange"));
}

class ModuleReader {
 public:
  explicit ModuleReader(Bitstream& stream) : stream_(stream) {}

  DxilAtomics read() {
    read_block([this] { read_global(); }, [this] { read_inner_block(); });
    found_.depend_on_order =
        atomic_instruction_used_ || std::ranges::any_of(functions_, [](const auto& entry) {
          return shows_order(entry.second);
        });
    return std::move(found_);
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
      case ConstantsBlock: read_constants(); break;
      case FunctionBlock: read_body(); break;
      default: break;
    }
  }

  void read_global() {
    const uint64_t code = stream_.id();
    if (code == FunctionHeader) {
      functions_[next_value_].type = field_at(stream_.fields(), 0);
      const bool only_declared = field_at(stream_.fields(), 2) != 0;
      if (!only_declared) bodies_.push_back(next_value_);
    }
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
    const auto found = functions_.find(static_cast<ValueId>(field_at(fields, 0)));
    if (found != functions_.end()) found->second.name.assign(fields.begin() + 1, fields.end());
  }

  void read_constants() {
    read_records([this] {
      const auto fields = stream_.fields();
      if (stream_.id() == SetConstantType) return;
      // The lowest bit is the sign.
      if (stream_.id() == Integer) integers_[next_value_] = field_at(fields, 0) >> 1;
      if (stream_.id() == Aggregate) parts_[next_value_].assign(fields.begin(), fields.end());
      ++next_value_;
    });
  }

  // A constant 0 is stored as a null, which has no entry.
  uint64_t integer(ValueId value) const {
    const auto found = integers_.find(value);
    return found == integers_.end() ? 0 : found->second;
  }

  ValueId part(ValueId whole, size_t index) const {
    const auto found = parts_.find(whole);
    return found != parts_.end() && index < found->second.size() ? found->second[index] : kNoValue;
  }

  void note_atomic(ValueId handle) {
    if (integer(part(handle, 0)) == AnnotateHandle) handle = part(handle, 1);
    if (integer(part(handle, 0)) == CreateHandle) {
      found_.places.insert(integer(part(handle, 2)));
    } else if (integer(part(handle, 0)) == CreateHandleFromBinding) {
      const ValueId range = part(handle, 1);
      found_.registers.emplace(integer(part(range, 2)), integer(part(range, 0)));
    }
  }

  const TypeRecord& type(uint64_t id) const {
    if (id >= types_.size()) bad_input("its bitcode uses an undefined type");
    return types_[id];
  }

  std::span<const uint64_t> signature_of(const Function& function) const {
    const std::vector<uint64_t>& signature = type(function.type).signature;
    if (signature.empty()) bad_input("a function of its bitcode has no function type");
    return signature;
  }

  void read_body() {
    if (bodies_read_ == bodies_.size()) bad_input("its bitcode has a body without a function");
    const ValueId first_local = next_value_;
    const size_t arguments = signature_of(functions_[bodies_[bodies_read_++]]).size() - 1;
    next_value_ += static_cast<ValueId>(arguments);
    read_block([this] { read_instruction(); },
               [this] {
                 if (stream_.id() == ConstantsBlock) read_constants();
               });

    std::ranges::sort(used_);
    for (const auto& [value, callee] : results_) {
      if (!std::ranges::binary_search(used_, value)) continue;
      (callee ? callee->result_used : atomic_instruction_used_) = true;
    }
    used_.clear();
    results_.clear();
    integers_.erase(integers_.lower_bound(first_local), integers_.end());
    parts_.erase(parts_.lower_bound(first_local), parts_.end());
    next_value_ = first_local;
  }

  void read_instruction() {
    const uint64_t code = stream_.id();
    if (code == Call) return read_call();
    if (code == Phi) return read_phi();

    const RecordShape shape = shape_of(code);
    const auto fields = stream_.fields();
    for (size_t field = 0, letter = 0; field < fields.size() && letter < shape.fields.size();) {
      const char kind = shape.fields[letter];
      if (kind != '-' && use(fields[field]) >= next_value_ && kind == 't') ++field;
      ++field;
      if (shape.fields.substr(letter + 1) != "*") ++letter;
    }
    if (code == AtomicModify || code == CompareExchange) results_.push_back({next_value_, nullptr});
    if (shape.has_result) ++next_value_;
  }

  // After its type come pairs of a distance, with the sign in the lowest bit, and a block.
  void read_phi() {
    const auto fields = stream_.fields();
    for (size_t i = 1; i + 1 < fields.size(); i += 2) {
      const uint64_t distance = fields[i] >> 1;
      use((fields[i] & 1) != 0 ? -distance : distance);
    }
    ++next_value_;
  }

  void read_call() {
    constexpr uint64_t kStatesItsType = 1 << 15;
    const auto fields = stream_.fields();
    const size_t callee_field = (field_at(fields, 1) & kStatesItsType) != 0 ? 3 : 2;
    const auto found = functions_.find(use(field_at(fields, callee_field)));
    if (found == functions_.end()) bad_input("its bitcode calls what is not a function");
    Function& callee = found->second;
    callee.called = true;

    const auto signature = signature_of(callee);
    std::vector<ValueId> arguments;
    for (size_t i = 1; i < signature.size(); ++i) {
      const uint64_t argument = field_at(fields, callee_field + i);
      // Debug information is numbered apart from values.
      if (type(signature[i]).code != MetadataType) arguments.push_back(use(argument));
    }
    const uint64_t operation = arguments.size() > 1 ? integer(arguments[0]) : 0;
    if (operation == AtomicBinOp || operation == AtomicCompareExchange) note_atomic(arguments[1]);
    if (operation == CreateHandle || operation == AnnotateHandle ||
        operation == CreateHandleFromBinding) {
      parts_[next_value_] = std::move(arguments);
    }
    if (type(signature.front()).code != VoidType) results_.push_back({next_value_++, &callee});
  }

  // An operand is a distance back from the next value's number, and wraps around to point ahead.
  ValueId use(uint64_t distance) {
    return used_.emplace_back(next_value_ - static_cast<ValueId>(distance));
  }

  struct Result {
    ValueId value = 0;
    Function* callee = nullptr;  // Null for an atomic instruction.
  };

  Bitstream& stream_;
  std::vector<TypeRecord> types_;
  std::map<ValueId, Function> functions_;
  std::vector<ValueId> bodies_;
  size_t bodies_read_ = 0;
  ValueId next_value_ = 0;
  bool atomic_instruction_used_ = false;
  std::map<ValueId, uint64_t> integers_;
  // The members of a constant, or the arguments of a call that makes a handle.
  std::map<ValueId, std::vector<ValueId>> parts_;
  DxilAtomics found_;
  // Of the body that is being read.
  std::vector<Result> results_;
  std::vector<ValueId> used_;
};

}  // namespace

DxilAtomics read_dxil_atomics(ByteView bitcode) {
  Bitstream stream(bitcode);
  while (stream.next() != Entry::Block || stream.id() != ModuleBlock) {
  }
  return ModuleReader(stream).read();
}

}  // namespace fp

// The functions of a DXIL module as instructions over numbered values, without their types.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/bytes.h"

namespace fp::dxil {

// No two values of a module share one.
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

// A letter for each leading field: `v` a value, `t` a value that its type follows if it is defined
// further on, and `-` anything else. A final `*` repeats the letter before it.
struct RecordShape {
  std::string_view fields;
  bool has_result = false;
};

// For any instruction but a call and a phi. Throws an Error for one that DXIL does not allow.
RecordShape shape_of(uint64_t code);

struct Instruction {
  InstructionCode code{};
  ValueId result = kNoValue;
  std::vector<ValueId> operands;  // Of a call, its arguments. An access has its pointer first.
  std::vector<uint64_t> blocks;   // Where a branch can go, or where a phi's operands come from.
  bool exchanges = false;         // Of an AtomicModify.
  bool adds = false;              // Of a BinaryOperation.
  uint32_t member = 0;            // Of an ExtractValue.
  std::string_view callee;

  ValueId operand(size_t index) const {
    return index < operands.size() ? operands[index] : kNoValue;
  }
  // As "bufferStore" for a call of dx.op.bufferStore.f32. Empty for anything else.
  std::string_view operation() const;
  bool ends_block() const {
    return code == Return || code == Branch || code == Switch || code == Unreachable;
  }
};

struct Code {
  // Reads an LLVM 3.7 module. Throws an Error for bad input.
  explicit Code(ByteView bitcode);
  Code(const Code&) = delete;

  // Empty for what is no constant of that sort.
  std::optional<uint32_t> integer(ValueId value) const;
  std::optional<uint32_t> member(ValueId aggregate, size_t index) const;

  std::vector<std::vector<Instruction>> functions;
  std::vector<ValueId> variables;
  std::map<ValueId, std::string> function_names;
  std::map<ValueId, uint32_t> integers;  // With every constant that is all zeroes.
  std::map<ValueId, std::vector<ValueId>> aggregates;
  std::map<ValueId, ValueId> bases;  // The pointer that a constant casts or points into.
};

}  // namespace fp::dxil

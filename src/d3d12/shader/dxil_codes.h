// The numbers of the blocks and records of LLVM 3.7's bitcode, which is DXIL's.
#pragma once

#include <cstdint>
#include <string_view>

namespace fp::dxil {

enum BlockId : uint8_t {
  ModuleBlock = 8,
  AttributesBlock = 10,
  ConstantsBlock = 11,
  FunctionBlock = 12,
  SymbolsBlock = 14,
  MetadataBlock = 15,
  AttachmentsBlock = 16,
  TypesBlock = 17
};
enum ModuleCode : uint8_t { GlobalVariable = 7, FunctionHeader = 8, OldAlias = 9, Alias = 14 };
enum TypeCode : uint8_t {
  TypeCount = 1,
  VoidType = 2,
  FloatType = 3,
  DoubleType = 4,
  OpaqueType = 6,
  IntegerType = 7,
  PointerType = 8,
  HalfType = 10,
  ArrayType = 11,
  VectorType = 12,
  MetadataType = 16,
  UnnamedStructType = 18,
  StructName = 19,
  StructType = 20,
  FunctionType = 21
};
enum ConstantCode : uint8_t {
  SetConstantType = 1,
  NullConstant = 2,
  Undefined = 3,
  Integer = 4,
  Real = 6,
  Aggregate = 7,
  Letters = 8,
  EndedLetters = 9,
  ConstantCast = 11,
  ConstantPointer = 12,
  ConstantInnerPointer = 20,
  Numbers = 22
};
enum MetadataCode : uint8_t {
  MetadataString = 1,
  MetadataValue = 2,
  MetadataNode = 3,
  MetadataName = 4,
  DistinctNode = 5,
  MetadataKind = 6,
  NamedNode = 10,
  DebugBasicType = 15,
  DebugFile = 16,
  DebugDerivedType = 17,
  DebugCompositeType = 18,
  DebugFunction = 21,
  DebugBlock = 22,
  DebugBlockFile = 23,
  DebugVariable = 28,
  DebugExpression = 29
};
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

// Whether a record of the module's own block takes a value's number.
constexpr bool defines_value(uint64_t code) {
  return code == FunctionHeader || code == GlobalVariable || code == OldAlias || code == Alias;
}

// A letter for each leading field: `v` a value, `t` a value that its type follows if it is defined
// further on, and `-` anything else. A final `*` repeats the letter before it.
struct RecordShape {
  std::string_view fields;
  bool has_result = false;
};

// For any instruction but a call and a phi. Throws an Error for one that DXIL does not allow.
RecordShape shape_of(uint64_t code);

}  // namespace fp::dxil

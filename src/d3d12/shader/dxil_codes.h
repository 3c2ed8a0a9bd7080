// The numbers of the blocks and records outside the functions of LLVM 3.7's bitcode, which is
// DXIL's.
#pragma once

#include <cstdint>

namespace fp::dxil {

enum BlockId : uint8_t {
  ModuleBlock = 8,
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
  ConstantCast = 11,
  ConstantPointer = 12,
  ConstantInnerPointer = 20
};
enum MetadataCode : uint8_t {
  MetadataString = 1,
  MetadataValue = 2,
  MetadataNode = 3,
  MetadataName = 4,
  DistinctNode = 5,
  MetadataKind = 6,
  NamedNode = 10
};

// Whether a record of the module's own block takes a value's number.
constexpr bool defines_value(uint64_t code) {
  return code == FunctionHeader || code == GlobalVariable || code == OldAlias || code == Alias;
}

}  // namespace fp::dxil

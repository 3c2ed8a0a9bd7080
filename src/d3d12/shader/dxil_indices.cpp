#include "d3d12/shader/dxil_indices.h"

#include "d3d12/shader/dxil_operations.h"

namespace fp::dxil {
namespace {

ValueId index_operand(const Instruction& creation) {
  const std::string_view operation = creation.operation();
  if (operation == "createHandleFromHeap") return creation.operand(1);
  if (operation == "createHandleFromBinding") return creation.operand(2);
  return operation == "createHandle" ? creation.operand(3) : kNoValue;
}

}  // namespace

IndexTracer::IndexTracer(const Code& code, const DxilMetadata& metadata) : code_(code) {
  for (const auto& function : code.functions) {
    for (const Instruction& each : function) {
      if (each.result != kNoValue) makers_[each.result] = &each;
    }
  }
  enum ResourceOperand : uint8_t { Number = 0, Space = 3 };
  for (const DxilMetadata::Id lists : metadata.named("dx.resources")) {
    for (const DxilMetadata::Id node :
         metadata.operands(metadata.operand(lists, D3D12_DESCRIPTOR_RANGE_TYPE_CBV))) {
      constant_spaces_[metadata.integer(metadata.operand(node, Number))] =
          metadata.integer(metadata.operand(node, Space));
    }
  }
}

std::optional<UniformIndex> IndexTracer::index_of(ValueId handle) const {
  // The compiler adds an array's first register to what the source adds.
  constexpr int kMostAdditions = 4;
  ValueId value = index_operand(creation_of(handle));
  uint32_t addend = 0;
  for (int i = 0; i < kMostAdditions && maker_of(value).adds; ++i) {
    const Instruction& sum = maker_of(value);
    const std::optional<uint32_t> number = code_.integer(sum.operand(1));
    if (!number) return std::nullopt;
    addend += *number;
    value = sum.operand(0);
  }
  if (const auto number = code_.integer(value)) return UniformIndex{.addend = *number + addend};
  if (const auto word = word_of(value)) return UniformIndex{.word = word, .addend = addend};
  return std::nullopt;
}

const Instruction& IndexTracer::maker_of(ValueId value) const {
  static const Instruction none;
  const auto found = makers_.find(value);
  return found == makers_.end() ? none : *found->second;
}

const Instruction& IndexTracer::creation_of(ValueId handle) const {
  const Instruction& maker = maker_of(handle);
  return maker.operation() == "annotateHandle" ? maker_of(maker.operand(kHandleOperand)) : maker;
}

std::optional<UniformIndex::Word> IndexTracer::word_of(ValueId value) const {
  const Instruction& extraction = maker_of(value);
  const Instruction& load = maker_of(extraction.operand(0));
  if (extraction.code != ExtractValue || load.callee != "dx.op.cbufferLoadLegacy.i32")
    return std::nullopt;
  const Instruction& creation = creation_of(load.operand(kHandleOperand));
  std::optional<uint32_t> space;
  if (creation.operation() == "createHandleFromBinding") {
    space = code_.member(creation.operand(1), 2);
  } else if (const auto id = code_.integer(creation.operand(2));
             creation.operation() == "createHandle" && id && constant_spaces_.contains(*id)) {
    space = constant_spaces_.at(*id);
  }
  const std::optional<uint32_t> buffer = code_.integer(index_operand(creation));
  const std::optional<uint32_t> row = code_.integer(load.operand(2));
  if (!space || !buffer || !row) return std::nullopt;
  return UniformIndex::Word{.space = *space, .buffer = *buffer, .index = *row * 4 + extraction.member};
}

}  // namespace fp::dxil

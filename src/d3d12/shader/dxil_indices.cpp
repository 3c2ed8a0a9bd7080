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

enum ResourceOperand : uint8_t { Number = 0, Space = 3, First = 4, Shape = 6 };

// 0 if it is no raw or structured buffer.
uint32_t stride_of(const DxilMetadata& metadata, DxilMetadata::Id resource) {
  constexpr uint32_t kRaw = 11;
  constexpr uint32_t kStructured = 12;
  constexpr uint32_t kTagOfStride = 1;
  const uint32_t shape = metadata.integer(metadata.operand(resource, Shape));
  if (shape != kStructured) return shape == kRaw ? 1 : 0;
  const DxilMetadata::Id stride = metadata.tagged(metadata.operands(resource).back(), kTagOfStride);
  return stride ? metadata.integer(stride) : 0;
}

bool has_place(const Instruction& instruction) {
  constexpr std::array kOperations{"bufferLoad", "rawBufferLoad", "bufferStore", "rawBufferStore"};
  return std::ranges::contains(kOperations, instruction.operation());
}

}  // namespace

IndexTracer::IndexTracer(const Code& code, const DxilMetadata& metadata) : code_(code) {
  for (const auto& function : code.functions) {
    for (const Instruction& each : function) {
      if (each.result != kNoValue) makers_[each.result] = &each;
    }
  }
  for (const DxilMetadata::Id lists : metadata.named("dx.resources")) {
    for (uint32_t type = 0; type <= D3D12_DESCRIPTOR_RANGE_TYPE_CBV; ++type) {
      for (const DxilMetadata::Id node : metadata.operands(metadata.operand(lists, type))) {
        const auto number = [&](size_t at) { return metadata.integer(metadata.operand(node, at)); };
        const Register first{.type = type, .space = number(Space), .number = number(First)};
        ranges_[{type, number(Number)}] = first;
        if (type != D3D12_DESCRIPTOR_RANGE_TYPE_CBV) strides_[first] = stride_of(metadata, node);
      }
    }
  }
}

std::optional<UniformIndex> IndexTracer::index_of(ValueId handle) const {
  return value_of(index_operand(creation_of(handle)));
}

void IndexTracer::find_places(std::span<ShaderBinding> bindings) const {
  std::map<Register, std::set<std::optional<UniformIndex>>> found;
  for (const auto& function : code_.functions) {
    for (const Instruction& each : function) {
      for (const ValueId operand : each.operands) {
        const std::optional<Register> range = range_of(creation_of(operand));
        // Whatever takes the result of one annotation is met in its turn.
        if (!range || (each.operation() == "annotateHandle" && range_of(maker_of(operand))))
          continue;
        found[*range].insert(has_place(each) ? value_of(each.operand(2)) : std::nullopt);
      }
    }
  }
  for (ShaderBinding& binding : bindings) {
    const Register first{static_cast<uint32_t>(binding.type), binding.space, binding.first};
    const auto stride = strides_.find(first);
    if (binding.count == 1 && stride != strides_.end() && stride->second != 0)
      binding.used_at = {.indices = all_or_none(found[first]), .stride = stride->second};
  }
}

std::optional<IndexTracer::Register> IndexTracer::range_of(const Instruction& creation) const {
  if (creation.operation() == "createHandleFromBinding") {
    // Its first and last register, its space and its class.
    const auto member = [&](size_t index) { return code_.member(creation.operand(1), index); };
    if (!member(0) || !member(2) || !member(3)) return std::nullopt;
    return Register{.type = *member(3), .space = *member(2), .number = *member(0)};
  }
  if (creation.operation() != "createHandle") return std::nullopt;
  const auto found = ranges_.find({code_.integer(creation.operand(1)).value_or(kNoValue),
                                   code_.integer(creation.operand(2)).value_or(kNoValue)});
  return found == ranges_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<UniformIndex> IndexTracer::value_of(ValueId value) const {
  // The compiler adds an array's first register to what the source adds.
  constexpr int kMostAdditions = 4;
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
  const std::optional<Register> range = range_of(creation);
  const std::optional<uint32_t> buffer = code_.integer(index_operand(creation));
  const std::optional<uint32_t> row = code_.integer(load.operand(2));
  if (!range || !buffer || !row) return std::nullopt;
  return UniformIndex::Word{
      .space = range->space, .buffer = *buffer, .index = *row * 4 + extraction.member};
}

}  // namespace fp::dxil

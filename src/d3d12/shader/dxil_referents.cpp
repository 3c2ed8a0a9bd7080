#include "d3d12/shader/dxil_referents.h"

#include "d3d12/shader/dxil_operations.h"

namespace fp::dxil {
namespace {

// A handle from the heap has no class until it is annotated.
bool annotates_no_uav(const Code& code, const Instruction& instruction) {
  constexpr uint32_t kIsUav = 1 << 12;
  return instruction.operation() == "annotateHandle" &&
         (code.member(instruction.operand(2), 0).value_or(kIsUav) & kIsUav) == 0;
}

}  // namespace

Referents::Referents(const Code& code, const DxilMetadata& metadata,
                     std::vector<ShaderBinding>& bindings)
    : heap_{OrderFlow::Kind::Uav, static_cast<uint32_t>(bindings.size())} {
  read_declarations(code, metadata, bindings);
  for (const ValueId variable : code.variables) {
    if (of(variable).empty()) add(variable, {{OrderFlow::Kind::Memory, variable}});
  }
  for (const auto& function : code.functions) {
    for (const Instruction& instruction : function) add_start(code, instruction);
  }
  spread(code);
}

const Referents::Places& Referents::of(ValueId value) const {
  static const Places none;
  const auto found = places_.find(value);
  return found == places_.end() ? none : found->second;
}

bool Referents::passes_on(const Instruction& instruction) {
  const InstructionCode code = instruction.code;
  return code == Cast || code == ElementPointer || code == Load || code == Phi || code == Select ||
         handle_use(instruction) == HandleUse::Passes;
}

void Referents::read_declarations(const Code& code, const DxilMetadata& metadata,
                                  std::vector<ShaderBinding>& bindings) {
  enum UavOperand : uint8_t { Number = 0, Variable = 1, Space = 3, First = 4, Tags = 10 };
  constexpr uint32_t kTagOfStride = 1;
  for (uint32_t index = 0; index < bindings.size(); ++index) {
    const ShaderBinding& binding = bindings[index];
    if (binding.type == D3D12_DESCRIPTOR_RANGE_TYPE_UAV)
      by_register_[{binding.space, binding.first}].insert({OrderFlow::Kind::Uav, index});
  }
  const auto lists = metadata.named("dx.resources");
  if (lists.empty()) return;
  for (const DxilMetadata::Id node :
       metadata.operands(metadata.operand(lists[0], D3D12_DESCRIPTOR_RANGE_TYPE_UAV))) {
    const auto number = [&](size_t at) { return metadata.integer(metadata.operand(node, at)); };
    const Places& places = by_register_[{number(Space), number(First)}];
    by_id_[number(Number)] = places;
    // A library's UAVs may share a register, and then it is not known whose stride counts.
    const DxilMetadata::Id stride = metadata.tagged(metadata.operand(node, Tags), kTagOfStride);
    if (stride && places.size() == 1)
      bindings[places.begin()->index].stride = metadata.integer(stride);
    if (const DxilMetadata::Id symbol = metadata.operand(node, Variable)) {
      const auto variable = static_cast<ValueId>(metadata.value_of(symbol));
      const auto cast = code.bases.find(variable);
      add(cast == code.bases.end() ? variable : cast->second, places);
    }
  }
}

void Referents::add_start(const Code& code, const Instruction& instruction) {
  const std::string_view operation = instruction.operation();
  const ValueId result = instruction.result;
  if (instruction.code == Alloca) {
    add(result, {{OrderFlow::Kind::Memory, result}});
  } else if (operation == "createHandle") {
    const std::optional<uint32_t> id = code.integer(instruction.operand(2));
    if (code.integer(instruction.operand(1)) == D3D12_DESCRIPTOR_RANGE_TYPE_UAV && id)
      add(result, by_id_[*id]);
  } else if (operation == "createHandleFromBinding") {
    // Its first and last register, its space and its class.
    const auto member = [&](size_t index) { return code.member(instruction.operand(1), index); };
    if (member(3) == D3D12_DESCRIPTOR_RANGE_TYPE_UAV && member(2) && member(0))
      add(result, by_register_[{*member(2), *member(0)}]);
  } else if (operation == "createHandleFromHeap") {
    add(result, {heap_});
  }
}

void Referents::add(ValueId value, const Places& places) {
  for (const OrderFlow::Place& place : places) {
    if (value != kNoValue && places_[value].insert(place).second)
      pending_.emplace_back(value, place);
  }
}

void Referents::spread(const Code& code) {
  struct Link {
    ValueId to = 0;
    bool only_uavs = false;
  };
  std::multimap<ValueId, Link> links;
  for (const auto& [constant, base] : code.bases) links.emplace(base, Link{.to = constant});
  for (const auto& function : code.functions) {
    for (const Instruction& instruction : function) {
      if (!passes_on(instruction) || annotates_no_uav(code, instruction)) continue;
      // A library loads a resource from its variable. Any other load gives what was stored.
      const Link link{.to = instruction.result, .only_uavs = instruction.code == Load};
      for (const ValueId operand : instruction.operands) links.emplace(operand, link);
    }
  }
  while (!pending_.empty()) {
    const auto [value, place] = pending_.back();
    pending_.pop_back();
    for (auto [each, end] = links.equal_range(value); each != end; ++each) {
      if (!each->second.only_uavs || place.kind == OrderFlow::Kind::Uav)
        add(each->second.to, {place});
    }
  }
}

}  // namespace fp::dxil

#include "d3d12/shader/stage_facts.h"

#include <algorithm>
#include <ranges>
#include <utility>
#include "base/text.h"
#include "d3d12/shader/dxbc_register_use.h"
#include "d3d12/shader/dxil_code.h"
#include "d3d12/shader/dxil_metadata.h"
#include "d3d12/shader/dxil_shader.h"
#include "d3d12/shader/signature.h"

namespace fp {
namespace {

dxbc::Program dxbc_program(const Container& shader) {
  const std::optional<ByteView> newer = shader.part("SHEX");
  return dxbc::decode_program(newer ? *newer : shader.part("SHDR").value_or(ByteView()));
}

// Walks back from the position, with the components whose values it still needs.
class NeededComponents {
 public:
  explicit NeededComponents(uint32_t position) : position_(position) {}

  void see(const dxbc::Instruction& instruction, const dxbc::RegisterUse& use) {
    const uint32_t opcode = instruction.opcode;
    depth_ += opcode == D3D10_SB_OPCODE_ENDIF || opcode == D3D10_SB_OPCODE_ENDLOOP ||
              opcode == D3D10_SB_OPCODE_ENDSWITCH;
    depth_ -= opcode == D3D10_SB_OPCODE_IF || opcode == D3D10_SB_OPCODE_LOOP ||
              opcode == D3D10_SB_OPCODE_SWITCH;
    dxbc::Components lanes = 0;
    for (const dxbc::Temporary& written : use.writes) {
      lanes |= needed_[written.index] & written.components;
      if (depth_ == 0) needed_[written.index] &= ~written.components;
    }
    for (const dxbc::Operand& operand : instruction.operands) {
      if ((operand.type == D3D10_SB_OPERAND_TYPE_OUTPUT && operand.index[0] == position_) ||
          (operand.type == D3D10_SB_OPERAND_TYPE_INDEXABLE_TEMP &&
           arrays_.contains(operand.index[0])))
        lanes |= operand.mask;
    }
    if (lanes == 0) return;
    for (const dxbc::Temporary& read : use.reads) {
      if (read.feeds & lanes) needed_[read.index] |= read.components;
    }
    for (const dxbc::Operand& operand : instruction.operands) {
      if (operand.type == D3D10_SB_OPERAND_TYPE_INPUT) inputs.insert(operand.index[0]);
      if (operand.type == D3D10_SB_OPERAND_TYPE_INDEXABLE_TEMP) arrays_.insert(operand.index[0]);
    }
  }

  std::set<uint32_t> inputs;

 private:
  uint32_t position_;
  int depth_ = 0;  // A write inside a branch may not happen, and so hides no earlier one.
  std::map<uint32_t, dxbc::Components> needed_;
  std::set<uint32_t> arrays_;
};

std::set<uint32_t> dxbc_position_inputs(const Container& shader) {
  const std::vector<SignatureElement> outputs = outputs_of(shader);
  const auto position =
      std::ranges::find(outputs, D3D_NAME_POSITION, &SignatureElement::system_value);
  if (position == outputs.end()) return {};
  const dxbc::Program program = dxbc_program(shader);
  const std::vector<dxbc::RegisterUse> uses = dxbc::register_uses(program);
  NeededComponents needed(position->register_number.value_or(0));
  for (size_t i = uses.size(); i-- > 0;) needed.see(program.instructions[i], uses[i]);
  return std::move(needed.inputs);
}

std::set<uint32_t> dxil_position_inputs(ByteView bitcode) {
  enum ElementOperand : uint8_t { Semantic = 3, FirstRow = 8 };
  constexpr size_t kSignatures = 2;
  constexpr uint32_t kPositionSemantic = 3;
  const DxilMetadata metadata(bitcode);
  const auto entries = metadata.named("dx.entryPoints");
  const DxilMetadata::Id signatures =
      entries.empty() ? 0 : metadata.operand(entries[0], kSignatures);
  if (!signatures) return {};
  const dxil::Code code(bitcode);
  // Of the element that a load or a store names.
  const auto field = [&](size_t signature, const dxil::Instruction& call, ElementOperand which) {
    const DxilMetadata::Id element = metadata.operand(metadata.operand(signatures, signature),
                                                      code.integer(call.operand(1)).value_or(0));
    return metadata.integer(metadata.operand(element, which));
  };

  std::map<dxil::ValueId, const dxil::Instruction*> makers;
  std::vector<const dxil::Instruction*> wanted, stores;
  for (const dxil::Instruction& each : code.functions | std::views::join) {
    makers[each.result] = &each;
    if (each.code == dxil::Store) stores.push_back(&each);
    if (each.operation() == "storeOutput" && field(1, each, Semantic) == kPositionSemantic)
      wanted.push_back(&each);
  }
  std::set<uint32_t> inputs;
  while (!wanted.empty()) {
    const dxil::Instruction& each = *wanted.back();
    wanted.pop_back();
    if (each.operation() == "loadInput")
      inputs.insert(field(0, each, FirstRow) + code.integer(each.operand(2)).value_or(0));
    if (each.code == dxil::Load)
      std::ranges::copy(std::exchange(stores, {}), std::back_inserter(wanted));
    for (const dxil::ValueId operand : each.operands) {
      if (const auto maker = makers.extract(operand)) wanted.push_back(maker.mapped());
    }
  }
  return inputs;
}

}  // namespace

std::set<uint32_t> position_inputs(const Container& shader) {
  const std::optional<ByteView> dxil = shader.part("DXIL");
  return dxil ? dxil_position_inputs(bitcode_of(*dxil)) : dxbc_position_inputs(shader);
}

bool can_discard(const Container& shader) {
  if (const std::optional<ByteView> dxil = shader.part("DXIL")) {
    const dxil::Code code(bitcode_of(*dxil));
    return std::ranges::contains(code.functions | std::views::join, "discard",
                                 &dxil::Instruction::operation);
  }
  return std::ranges::contains(dxbc_program(shader).instructions, D3D10_SB_OPCODE_DISCARD,
                               &dxbc::Instruction::opcode);
}

std::string dxil_model(const Container& shader) {
  const std::optional<ByteView> dxil = shader.part("DXIL");
  if (!dxil) return "";
  const auto version = ByteReader(*dxil).get<uint32_t>();
  return text("{}_{}", DECODE_D3D10_SB_TOKENIZED_PROGRAM_MAJOR_VERSION(version),
              DECODE_D3D10_SB_TOKENIZED_PROGRAM_MINOR_VERSION(version));
}

}  // namespace fp

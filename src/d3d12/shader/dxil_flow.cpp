#include "d3d12/shader/dxil_flow.h"

#include <algorithm>
#include <bit>

#include "base/error.h"
#include "d3d12/shader/dxil_operations.h"

namespace fp::dxil {
namespace {

using Kind = OrderFlow::Kind;
using Place = OrderFlow::Place;

bool returns_order(const Instruction& instruction) {
  const HandleUse use = handle_use(instruction);
  return instruction.code == AtomicModify || instruction.code == CompareExchange ||
         use == HandleUse::Atomic || use == HandleUse::Counts;
}

bool calls_own_function(const Instruction& instruction) {
  return instruction.code == Call && instruction.operation().empty() &&
         !instruction.callee.starts_with("llvm.");
}

bool any_instruction(const Code& code, bool (*is_wanted)(const Instruction&)) {
  return std::ranges::any_of(code.functions, [&](const auto& function) {
    return std::ranges::any_of(function, is_wanted);
  });
}

// The slots that each of a pixel shader's colours covers, by its number among the outputs.
std::map<uint32_t, std::vector<Place>> colour_outputs(const DxilMetadata& metadata) {
  enum ElementOperand : uint8_t { Number = 0, Semantic = 3, Rows = 6, FirstRow = 8 };
  constexpr size_t kSignatures = 2, kOutputSignature = 1;
  constexpr uint32_t kTargetSemantic = 16;
  std::map<uint32_t, std::vector<Place>> colours;
  const auto entries = metadata.named("dx.entryPoints");
  const DxilMetadata::Id all = entries.empty() ? 0 : metadata.operand(entries[0], kSignatures);
  if (!all) return colours;
  for (const DxilMetadata::Id node : metadata.operands(metadata.operand(all, kOutputSignature))) {
    const auto number = [&](size_t at) { return metadata.integer(metadata.operand(node, at)); };
    if (number(Semantic) != kTargetSemantic) continue;
    for (uint32_t slot = 0; slot < D3D12_SIMULTANEOUS_RENDER_TARGET_COUNT; ++slot) {
      if (slot >= number(FirstRow) && slot - number(FirstRow) < number(Rows))
        colours[number(Number)].push_back({Kind::Target, slot});
    }
  }
  return colours;
}

class StepMaker {
 public:
  StepMaker(const Code& code, const DxilMetadata& metadata, const Referents& referents, Stage stage)
      : code_(code), referents_(referents), has_calls_(any_instruction(code, calls_own_function)) {
    if (stage == Stage::Pixel) colours_ = colour_outputs(metadata);
  }

  OrderFlow::Step step_of(const Instruction& instruction) const {
    OrderFlow::Step step{.stored_bytes = stored_bytes(instruction)};
    std::vector<Place> from = places_read(instruction);
    if (instruction.result != kNoValue) {
      step.writes.push_back(
          {{Kind::Value, instruction.result},
           returns_order(instruction) ? std::vector<Place>{{Kind::Order}} : from});
    }
    if (exchanges(instruction)) from.push_back({Kind::Order});
    for (const Place& to : places_written(instruction)) step.writes.push_back({to, from});
    return step;
  }

 private:
  // The state of all ray queries.
  static constexpr Place kQueries{Kind::Memory, kNoValue};

  static bool is_query(const Instruction& instruction) {
    return instruction.operation().starts_with("rayQuery_");
  }

  bool exchanges(const Instruction& instruction) const {
    constexpr uint32_t kExchange = 8;
    const std::string_view operation = instruction.operation();
    return instruction.exchanges || instruction.code == CompareExchange ||
           operation == "atomicCompareExchange" ||
           (operation == "atomicBinOp" && code_.integer(instruction.operand(2)) == kExchange);
  }

  uint32_t stored_bytes(const Instruction& instruction) const {
    constexpr size_t kMaskOperand = 8;
    const std::string_view operation = instruction.operation();
    const uint32_t each = instruction.callee.ends_with("16")   ? sizeof(uint16_t)
                          : instruction.callee.ends_with("64") ? sizeof(uint64_t)
                                                               : sizeof(uint32_t);
    if (operation != "bufferStore" && operation != "rawBufferStore") return each;
    return each * std::popcount(code_.integer(instruction.operand(kMaskOperand)).value_or(1));
  }

  std::vector<Place> places_read(const Instruction& instruction) const {
    const HandleUse use = handle_use(instruction);
    const bool loads =
        instruction.code == Load || instruction.code == AtomicLoad ||
        (instruction.code == Call && (use == HandleUse::Reads || use == HandleUse::Unknown));
    std::vector<Place> places;
    for (const ValueId operand : instruction.operands) {
      places.push_back({Kind::Value, operand});
      for (const Place& referent : referents_.of(operand)) {
        // Loading a library's resource makes a handle, and reads none of its contents.
        if (loads && (instruction.code == Call || referent.kind == Kind::Memory))
          places.push_back(referent);
      }
    }
    if (is_query(instruction)) places.push_back(kQueries);
    return places;
  }

  // Memory is not followed from one function to another.
  std::vector<Place> memory_of(ValueId value) const {
    std::vector<Place> places(referents_.of(value).begin(), referents_.of(value).end());
    if (places.empty() || has_calls_) places.push_back({Kind::Anything});
    return places;
  }

  std::vector<Place> places_written(const Instruction& instruction) const {
    switch (instruction.code) {
      case Branch:
      case Switch: return {{Kind::Branch}};
      case Store:
      case AtomicStore:
      case AtomicModify:
      case CompareExchange: return memory_of(instruction.operand(0));
      case Return:
        return instruction.operands.empty() ? std::vector<Place>{}
                                            : std::vector<Place>{{Kind::Anything}};
      case Call: return written_by_call(instruction);
      default: return {};
    }
  }

  std::vector<Place> written_by_call(const Instruction& call) const {
    if (calls_own_function(call)) return {{Kind::Anything}};
    const HandleUse use = handle_use(call);
    if (use == HandleUse::Stores || use == HandleUse::Atomic || use == HandleUse::Counts) {
      std::vector<Place> places = memory_of(call.operand(kHandleOperand));
      for (Place& place : places) {
        if (use == HandleUse::Counts && place.kind == Kind::Uav) place.kind = Kind::Counter;
      }
      return places;
    }
    const std::string_view operation = call.operation();
    if (operation.empty() || use != HandleUse::Unknown) return {};
    if (is_query(call)) return {kQueries};
    if (operation == "discard") return {{Kind::Branch}, {Kind::Outputs}};
    if (const auto output = code_.integer(call.operand(1));
        operation == "storeOutput" && output && colours_.contains(*output)) {
      return colours_.at(*output);
    }
    // An operation with no result can only be there for its effect.
    if (call.result == kNoValue || operation == "reportHit" ||
        operation == "allocateNodeOutputRecords") {
      return {{Kind::Outputs}};
    }
    return {};
  }

  const Code& code_;
  const Referents& referents_;
  bool has_calls_;
  std::map<uint32_t, std::vector<Place>> colours_;
};

// One more step follows the function's own, as its end.
void add_function(const std::vector<Instruction>& function, const StepMaker& maker,
                  OrderFlow& flow) {
  const size_t first = flow.steps.size();
  const size_t end = first + function.size();
  std::vector<size_t> starts{first};
  for (size_t i = 0; i < function.size(); ++i) {
    if (function[i].ends_block()) starts.push_back(first + i + 1);
  }
  for (const Instruction& instruction : function) {
    OrderFlow::Step& step = flow.steps.emplace_back(maker.step_of(instruction));
    std::vector<size_t>& next = flow.next.emplace_back();
    if (!instruction.ends_block()) next.push_back(flow.steps.size());
    if (instruction.code == Return || instruction.operation() == "discard") next.push_back(end);
    for (size_t i = 0; i < instruction.blocks.size(); ++i) {
      const uint64_t block = instruction.blocks[i];
      if (block >= starts.size() - 1) bad_input("its bitcode names a block that it lacks");
      if (instruction.code == Phi) {
        step.choices.push_back({.step = starts[block + 1] - 1, .value = instruction.operands[i]});
      } else {
        next.push_back(starts[block]);
      }
    }
  }
  flow.steps.emplace_back();
  flow.next.emplace_back();
}

}  // namespace

bool meets_order(const Code& code) { return any_instruction(code, returns_order); }

OrderFlow flow_of(const Code& code, const DxilMetadata& metadata, const Referents& referents,
                  Stage stage) {
  const StepMaker maker(code, metadata, referents, stage);
  OrderFlow flow;
  for (const auto& function : code.functions) add_function(function, maker, flow);
  return flow;
}

}  // namespace fp::dxil

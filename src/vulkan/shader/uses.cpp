#include "vulkan/shader/uses.h"

#include <algorithm>

#include "base/error.h"
#include "vulkan/shader/descriptors.h"

namespace fp::vk::spirv {
namespace {

enum class Deed : uint8_t { Nothing, Reads, Writes, Changes, Escapes };

void note_deed(Deed deed, VariableUse& use) {
  use.read |= deed != Deed::Nothing && deed != Deed::Writes;
  use.written |= deed == Deed::Writes || deed == Deed::Changes;
  use.atomic |= deed == Deed::Changes;
  use.escapes |= deed == Deed::Escapes;
}

bool is_chain(Op op) {
  return op == Op::OpAccessChain || op == Op::OpInBoundsAccessChain || op == Op::OpPtrAccessChain ||
         op == Op::OpInBoundsPtrAccessChain;
}

// Its result leads to whatever its operands do.
bool passes_on(Op op) {
  using enum Op;
  return is_chain(op) ||
         std::ranges::contains(
             std::array{OpCopyObject, OpCopyLogical, OpPhi, OpSelect, OpSampledImage, OpImage,
                        OpImageTexelPointer, OpCompositeConstruct, OpCompositeExtract,
                        OpCompositeInsert, OpBitcast, OpRawAccessChainNV},
             op);
}

// What an instruction does through one of its operands, if that is a pointer or a handle.
Deed deed_of(Op op, size_t operand) {
  using enum Op;
  if (is_atomic(op)) return op == OpAtomicLoad ? Deed::Reads : Deed::Changes;
  if (op == OpImageWrite) return Deed::Writes;
  if ((op >= OpImageSampleImplicitLod && op <= OpImageQuerySamples) ||
      (op >= OpImageSparseSampleImplicitLod && op <= OpImageSparseDrefGather))
    return Deed::Reads;
  switch (op) {
    case OpLoad:
    case OpArrayLength:
    case OpImageSparseRead:
    case OpCooperativeMatrixLoadKHR: return Deed::Reads;
    case OpStore: return operand == 0 ? Deed::Writes : Deed::Escapes;
    case OpCopyMemory:
    case OpCopyMemorySized: return operand == 0 ? Deed::Writes : Deed::Reads;
    case OpConvertPtrToU:
    case OpPtrEqual:
    case OpPtrNotEqual:
    case OpPtrDiff: return Deed::Nothing;
    default: return Deed::Escapes;
  }
}

class UseFinder {
 public:
  explicit UseFinder(const Declarations& declared)
      : declared_(declared), binary_(declared.binary) {}

  Uses run() {
    for (call(binary_.entry()[1]); !open_functions_.empty();) {
      const Id function = open_functions_.back();
      open_functions_.pop_back();
      for (const Instruction& each : binary_.function(function)) read(each, function);
    }
    for (auto& [variable, use] : uses_.variables) {
      if (const auto descriptor = descriptor_of(binary_.definition(variable), declared_))
        follow(variable, descriptor->dimensions == 1 ? kWhole : kAny, use);
    }
    return std::move(uses_);
  }

 private:
  // Besides these, an element's number.
  static constexpr uint64_t kWhole = uint64_t{1} << 32, kAny = kWhole + 1;
  // Of an edge: a pointer that is moved on can reach other elements than its own.
  static constexpr uint64_t kMoved = kWhole + 2;

  struct Edge {
    Id to = 0;
    uint64_t element = kWhole;  // What it takes of a whole array.
  };

  void call(Id function) {
    if (functions_.insert(function).second) open_functions_.push_back(function);
  }

  void read(const Instruction& each, Id function) {
    if (each.op == Op::OpFunction || binary_.is_remark(each)) return;
    if (each.op == Op::OpFunctionCall) call(each[0]);
    if (is_atomic(each.op)) note_atomic(each);
    uses_.has_subgroups |=
        (each.op >= Op::OpGroupNonUniformElect && each.op <= Op::OpGroupNonUniformQuadSwap) ||
        (each.op >= Op::OpSubgroupBallotKHR && each.op <= Op::OpSubgroupReadInvocationKHR);
    binary_.walk(each, [&](const OperandRule& rule, Words words) {
      if (rule.form == Form::Id || rule.form == Form::Unknown)
        read_operand(each, words.data() - each.operands.data(), function);
    });
  }

  void note_atomic(const Instruction& each) {
    const bool sums_floats = each.op == Op::OpAtomicFAddEXT;
    uses_.hides_order |= sums_floats || each.op == Op::OpAtomicLoad;
    uses_.may_show_order |= sums_floats || each.op <= Op::OpAtomicCompareExchangeWeak;
  }

  void read_operand(const Instruction& each, size_t index, Id function) {
    const Id id = each[index];
    const Instruction* made = binary_.find(id);
    if (!made) return;
    uses_.may_show_order |= is_atomic(made->op);
    if ((made->op == Op::OpVariable || made->op == Op::OpUntypedVariableKHR) &&
        made->number < binary_.globals().size())
      uses_.variables.try_emplace(id);
    const Type* type = declared_.type_of(id);
    if (!type || !(type->has_handles || type->is_address())) return;
    if (each.op == Op::OpFunctionCall) {
      // The function's own id stands for what it returns.
      if (index == 0) return void(edges_.emplace(id, Edge{.to = each.result}));
      return void(edges_.emplace(id, Edge{.to = parameter(each[0], index - 1)}));
    }
    if (each.op == Op::OpReturnValue) return void(edges_.emplace(id, Edge{.to = function}));
    const Type* result = declared_.type_of(each.result);
    if (passes_on(each.op) || (each.op == Op::OpLoad && result && result->has_handles))
      return void(edges_.emplace(id, Edge{.to = each.result, .element = element_taken(each)}));
    const Deed deed = deed_of(each.op, index);
    if (!type->is_address()) return void(deeds_.emplace(id, deed));
    // An address is told by its type, wherever it is kept.
    if (each.op != Op::OpVariable && (each.op != Op::OpStore || index == 0))
      note_deed(deed, uses_.addresses);
  }

  Id parameter(Id function, size_t index) const {
    const auto [known, is_new] = parameters_.try_emplace(function);
    for (const Instruction& each : is_new ? binary_.function(function) : Instructions()) {
      if (each.op == Op::OpFunctionParameter) known->second.push_back(each.result);
    }
    if (index >= known->second.size()) bad_input("it gives %{} too many arguments", function);
    return known->second[index];
  }

  uint64_t element_taken(const Instruction& each) const {
    if (each.op == Op::OpPtrAccessChain || each.op == Op::OpInBoundsPtrAccessChain) return kMoved;
    if (each.op == Op::OpCompositeConstruct || each.op == Op::OpCompositeInsert) return kAny;
    if (!is_chain(each.op) || each.size() < 2) return kWhole;
    const std::optional<uint64_t> index = declared_.number(each[1]);
    return index && *index < kWhole ? *index : kAny;
  }

  void follow(Id variable, uint64_t element, VariableUse& use) {
    constexpr uint64_t kMostSteps = 1 << 24;
    std::set<std::pair<Id, uint64_t>> seen;
    for (std::vector open{std::pair(variable, element)}; !open.empty();) {
      const auto [id, at] = open.back();
      open.pop_back();
      if (!seen.emplace(id, at).second) continue;
      if (at < kWhole) use.elements.insert(at);
      use.any_element |= at == kAny;
      for (auto [each, end] = deeds_.equal_range(id); each != end; ++each, ++steps_) {
        note_deed(each->second, use);
        use.any_element |= at == kWhole;
      }
      for (auto [each, end] = edges_.equal_range(id); each != end; ++each, ++steps_) {
        const auto [to, taken] = each->second;
        open.emplace_back(to, taken == kMoved ? kAny : at == kWhole ? taken : at);
      }
      if (steps_ > kMostSteps) bad_input("its pointers take more than {} steps", kMostSteps);
    }
  }

  const Declarations& declared_;
  const Binary& binary_;
  Uses uses_;
  std::set<Id> functions_;
  std::vector<Id> open_functions_;
  mutable std::map<Id, std::vector<Id>> parameters_;
  std::unordered_multimap<Id, Edge> edges_;
  std::unordered_multimap<Id, Deed> deeds_;
  uint64_t steps_ = 0;
};

}  // namespace

bool is_atomic(Op op) {
  return (op >= Op::OpAtomicLoad && op <= Op::OpAtomicXor) || op == Op::OpAtomicFAddEXT ||
         op == Op::OpAtomicFMinEXT || op == Op::OpAtomicFMaxEXT;
}

Uses uses_of(const Declarations& declared) { return UseFinder(declared).run(); }

}  // namespace fp::vk::spirv

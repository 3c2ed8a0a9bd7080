// Lowers functions, branches and calls, and hands the other instructions on.
#include "ir/block_order.h"
#include "vulkan/shader/pointers.h"

namespace fp::vk::spirv {
namespace {

constexpr std::string_view kMixedPointer = "a pointer that can lead to several variables";

// Where several ways bring a value: a phi, or a function's result.
class Confluence {
 public:
  void bring(Lowering& l, const Held& value) {
    if (!target_) {
      target_ = value.target;
      for (const Value part : value.parts) locals_.push_back(l.b.new_local(l.b.width_of(part)));
    }
    if (*target_ != value.target) return l.lacks(kMixedPointer);
    for (size_t index = 0; index < locals_.size(); ++index) l.b.set(locals_[index], value[index]);
  }

  Held take(Lowering& l, const Type& type) const {
    if (!target_ && type.scalars > 0) return l.lacking("a value that nothing gives", type);
    Held value{.type = &type, .target = target_.value_or(Target())};
    for (const ir::Local local : locals_) value.parts.push_back(l.b.get(local));
    return value;
  }

 private:
  std::optional<Target> target_;
  std::vector<ir::Local> locals_;
};

bool ends_block(Op op) {
  using enum Op;
  return (op >= OpBranch && op <= OpUnreachable) || op == OpTerminateInvocation;
}

// A call is lowered in its place, and the count of open calls bounds the recursion.
class Inliner {
 public:
  Inliner(Lowering& l, Id function, size_t depth)
      : l_(l), b_(l.b), body_(l.binary.function(function)), depth_(depth), caller_(l.frame) {
    // docs/cpu.md states it.
    constexpr size_t kDeepestCalls = 64;
    if (depth > kDeepestCalls) bad_input("its calls nest more than {} deep", kDeepestCalls);
    l_.spend(body_.size());
    l_.frame = &frame_;
  }
  Inliner(const Inliner&) = delete;
  ~Inliner() { l_.frame = caller_; }

  Held run(std::vector<Held> arguments) {
    split(arguments);
    std::vector<std::vector<uint32_t>> next;
    for (const SourceBlock& block : blocks_) next.push_back(successors(block.body.back()));
    end_ = b_.new_block();
    b_.jump(blocks_[0].start);
    // In this order, a value is made before it is used.
    for (const uint32_t place : ir::forward_order(next)) lower_block(blocks_[place], next[place]);
    b_.enter(end_);
    return result_.take(l_, l_.declared.type(body_[0].type));
  }

 private:
  struct SourceBlock {
    Instructions body;  // From its label on.
    uint32_t start = 0;
    std::optional<uint32_t> loop;  // The start of the one that it merges.
  };

  void split(std::vector<Held>& arguments) {
    size_t taken = 0;
    for (const Instruction& each : body_) {
      if (each.op == Op::OpFunctionParameter && taken < arguments.size())
        l_.define(each.result, std::move(arguments[taken++]));
      if (each.op == Op::OpLabel) {
        places_[each.result] = blocks_.size();
        blocks_.push_back({.body = {&each, 1}, .start = b_.new_block()});
      }
      if (!blocks_.empty() && !ends_block(blocks_.back().body.back().op))
        blocks_.back().body = {blocks_.back().body.data(), &each + 1};
    }
    if (blocks_.empty()) bad_input("its function %{} has no body", body_[0].result);
    for (const SourceBlock& block : blocks_) {
      for (const Instruction& each : l_.uses.has_subgroups ? block.body : Instructions()) {
        if (each.op == Op::OpLoopMerge) blocks_[place_of(each[0])].loop = block.start;
      }
    }
  }

  uint32_t place_of(Id label) const {
    const auto found = places_.find(label);
    if (found == places_.end()) bad_input("it branches to %{}, which is no block there", label);
    return found->second;
  }

  // A switch's default comes first.
  std::vector<uint32_t> successors(const Instruction& last) const {
    if (last.op == Op::OpBranch) return {place_of(last[0])};
    if (last.op == Op::OpBranchConditional) return {place_of(last[1]), place_of(last[2])};
    std::vector<uint32_t> all;
    const size_t step = l_.binary.case_words(last) + 1;
    if (last.op == Op::OpSwitch) all.push_back(place_of(last[1]));
    for (size_t i = 1 + step; last.op == Op::OpSwitch && i < last.size(); i += step)
      all.push_back(place_of(last[i]));
    return all;
  }

  void lower_block(const SourceBlock& block, const std::vector<uint32_t>& next) {
    b_.enter(block.start);
    for (const Instruction& each : block.body) {
      b_.instruction = each.number;
      b_.is_relaxed =
          l_.binary.decoration(each.result, spv::Decoration::RelaxedPrecision).has_value();
      if (ends_block(each.op)) {
        for (const uint32_t to : std::set(next.begin(), next.end()))
          feed_phis(block.body[0].result, blocks_[to].body);
        return leave_block(each, next);
      }
      if (std::optional<Held> result = lower(each); result && each.type != 0) {
        if (l_.names) name_result(each.result, *result);
        l_.define(each.result, std::move(*result));
      }
    }
    bad_input("its block %{} has no end", block.body[0].result);
  }

  void feed_phis(Id from, Instructions block) {
    for (const Instruction& phi : block.subspan(1)) {
      l_.spend(1 + phi.size());
      if (phi.op == Op::OpLine || phi.op == Op::OpNoLine || l_.binary.is_remark(phi)) continue;
      if (phi.op != Op::OpPhi) break;
      size_t pair = 0;
      while (phi[pair + 1] != from) pair += 2;
      phis_[phi.result].bring(l_, l_.get(phi[pair]));
    }
  }

  void leave_block(const Instruction& last, const std::vector<uint32_t>& next) {
    const auto start = [&](size_t index) { return blocks_[next[index]].start; };
    switch (last.op) {
      case Op::OpBranch:
        // An edge that is never taken keeps the block in the loop that it breaks out of. Else lanes
        // that leave in different rounds would run it together.
        if (const std::optional<uint32_t> loop = blocks_[next[0]].loop)
          return b_.branch(b_.word(UINT32_MAX), start(0), *loop);
        return b_.jump(start(0));
      case Op::OpBranchConditional: {
        const Value condition = l_.get(last[0])[0];
        const std::optional<uint64_t> known = b_.module.constant(condition);
        return known ? b_.jump(start(*known == 0)) : b_.branch(condition, start(0), start(1));
      }
      case Op::OpSwitch: return lower_switch(last, next);
      case Op::OpReturnValue: result_.bring(l_, l_.get(last[0])); [[fallthrough]];
      case Op::OpReturn: return b_.jump(end_);
      case Op::OpUnreachable: return b_.leave();
      default: b_.add({.code = Code::Discard, .operands = {b_.word(UINT32_MAX)}}); b_.leave();
    }
  }

  void lower_switch(const Instruction& last, const std::vector<uint32_t>& next) {
    const Held selector = l_.get(last[0]);
    const std::optional<uint64_t> known = b_.module.constant(selector[0]);
    const size_t words = l_.binary.case_words(last);
    for (size_t i = 1; i < next.size(); ++i) {
      const size_t at = 2 + (i - 1) * (words + 1);
      const uint64_t bits = low_bits(last[at] | (words > 1 ? uint64_t{last[at + 1]} << 32 : 0),
                                     selector.scalar().bits);
      if (known == bits) return b_.jump(blocks_[next[i]].start);
      if (!known)
        b_.jump_if(b_(Code::Eq, selector[0], b_.constant(bits, b_.width_of(selector[0]))),
                   blocks_[next[i]].start);
    }
    b_.jump(blocks_[next[0]].start);
  }

  std::optional<Held> lower(const Instruction& each) {
    using enum Op;
    const Step step{.l = l_, .b = b_, .each = each};
    if (l_.binary.is_remark(each)) return std::nullopt;
    switch (each.op) {
      case OpNop:
      case OpLabel:
      case OpLine:
      case OpNoLine:
      case OpLoopMerge:
      case OpSelectionMerge:
      case OpAssumeTrueKHR: return std::nullopt;
      case OpPhi: return phis_[each.result].take(l_, step.type());
      case OpFunctionCall: return lower_call(each);
      case OpVariable: return declare_variable(l_, each, /*runs_once=*/depth_ == 0);
      case OpAccessChain:
      case OpInBoundsAccessChain:
      case OpPtrAccessChain:
      case OpInBoundsPtrAccessChain: return follow_chain(step);
      case OpImageTexelPointer: return texel_pointer(step);
      case OpCopyObject: return step.in(0);
      case OpSelect: return lower_select(step);
      default: break;
    }
    std::optional<Parts> parts;
    for (const auto sort :
         {lower_memory, lower_composite, lower_arithmetic, lower_matrix, lower_extended,
          lower_image, lower_atomic, lower_subgroup, lower_stage}) {
      if ((parts = sort(step))) break;
    }
    if (!parts) parts = step.lacking("the instruction " + name_of(each.op));
    if (each.type == 0) return std::nullopt;
    return Held{.type = &step.type(), .parts = std::move(*parts)};
  }

  Held lower_select(const Step& step) {
    const Held condition = step.in(0), no = step.in(2);
    Held value = step.in(1);
    if (value.target != no.target) return l_.lacking(kMixedPointer, step.type());
    for (size_t i = 0; i < value.parts.size(); ++i)
      value.parts[i] = chosen(b_, condition.spread(i), value[i], no[i]);
    return value;
  }

  Held lower_call(const Instruction& call) {
    std::vector<Held> arguments;
    for (const Id id : call.from(1)) arguments.push_back(l_.get(id));
    Held result = Inliner(l_, call[0], depth_ + 1).run(std::move(arguments));
    b_.instruction = call.number;
    return result;
  }

  void name_result(Id id, const Held& result) {
    if (!result.type->has_handles)
      name_parts(l_, l_.names->id_text(id), *result.type, 0, result, false);
  }

  Lowering& l_;
  ir::Builder& b_;
  Instructions body_;
  size_t depth_;
  Lowering::Frame* caller_;
  Lowering::Frame frame_;
  std::vector<SourceBlock> blocks_;
  std::unordered_map<Id, uint32_t> places_;
  std::unordered_map<Id, Confluence> phis_;
  Confluence result_;
  uint32_t end_ = 0;
};

}  // namespace

void lower_entry(Lowering& l) {
  Inliner entry(l, l.binary.entry()[1], 0);
  for (const Id id : l.uses.variables | std::views::keys) {
    const Instruction& variable = l.binary.definition(id);
    if (variable.op == Op::OpVariable) declare_global(l, variable);
  }
  entry.run({});
}

}  // namespace fp::vk::spirv

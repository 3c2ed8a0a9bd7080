// Lowers functions, branches and calls, and hands the other instructions on.
#include "d3d12/shader/dxil_lowering.h"

#include "base/error.h"
#include "d3d12/shader/bitstream.h"
#include "d3d12/shader/dxil_listing.h"
#include "ir/block_order.h"
#include "ir/tables.h"

namespace fp::dxil {
namespace {

using ir::Code;

// Where several ways bring a value: a phi, or a function's result.
class Meeting {
 public:
  void bring(const Lowered& value, ir::Builder& b) {
    const bool is_pointer =
        value.kind == Lowered::Kind::Pointer || value.kind == Lowered::Kind::ResourcePointer;
    if (is_pointer && (is_taken_ || sort_.kind == value.kind) &&
        (sort_.kind != value.kind || sort_.target != value.target))
      b.opaque("a pointer that can lead to several variables", ir::Effect::Anything, {});
    if (sort_.kind == Lowered::Kind::Numbers && !is_taken_)
      sort_ = {.kind = value.kind, .target = value.target};
    for (const auto [index, part] : std::views::enumerate(value.parts)) {
      if (index == std::ssize(locals_)) locals_.push_back(b.new_local(b.width_of(part)));
      b.set(locals_[index], part);
    }
  }

  Lowered take(ir::Builder& b) {
    is_taken_ = true;
    Lowered value = sort_;
    for (const ir::Local local : locals_) value.parts.push_back(b.get(local));
    return value;
  }

 private:
  Lowered sort_;
  std::vector<ir::Local> locals_;
  bool is_taken_ = false;
};

// A call is lowered in its place, and the count of open calls bounds the recursion.
class FunctionLowering {
 public:
  FunctionLowering(Values& values, ValueId id, size_t depth)
      : v_(values), b_(values.b), p_(values.program), depth_(depth), caller_(values.frame) {
    constexpr size_t kDeepestCalls = 32;
    if (depth > kDeepestCalls) bad_input("its calls nest more than {} deep", kDeepestCalls);
    const Definition& callee = p_.value(id);
    if (callee.kind != Definition::Kind::Function || !callee.link ||
        *callee.link >= p_.functions.size())
      bad_input("one of its functions has no body");
    frame_.function = &p_.functions[*callee.link];
    v_.frame = &frame_;
  }
  FunctionLowering(const FunctionLowering&) = delete;
  ~FunctionLowering() { v_.frame = caller_; }

  void run_as_entry() {
    std::vector<Lowered> arguments;
    for (const Definition& each : frame_.function->values) {
      if (each.kind != Definition::Kind::Argument) break;
      const bool is_pointer = p_.type(each.type).code == PointerType;
      arguments.push_back(
          is_pointer ? Lowered{.parts = {b_.word(0)},
                               .kind = Lowered::Kind::Pointer,
                               .target = b_.add_variable({.space = ir::Space::Payload}, 0)}
                     : v_.opaque("a function of a library", ir::Effect::None, {}, each.type));
    }
    if (const Lowered result = run(arguments); !result.parts.empty())
      b_.opaque("a function of a library", ir::Effect::Anything, result.parts);
  }

  Lowered run(const std::vector<Lowered>& arguments) {
    for (const auto [index, argument] : std::views::enumerate(arguments))
      v_.define(p_.values.size() + index, argument);
    std::vector<std::vector<uint32_t>> next;
    for (const std::vector<Instruction>& block : frame_.function->blocks) {
      starts_.push_back(b_.new_block());
      next.emplace_back(block.back().blocks.begin(), block.back().blocks.end());
      if (std::ranges::any_of(block.back().blocks,
                              [&](uint64_t to) { return to >= frame_.function->blocks.size(); }))
        bad_input("its bitcode names a block that it lacks");
    }
    end_ = b_.new_block();
    b_.jump(starts_[0]);
    // In this order, a value is made before it is used.
    for (const uint32_t block : ir::forward_order(next)) lower_block(block);
    b_.enter(end_);
    return result_.take(b_);
  }

 private:
  void lower_block(uint32_t number) {
    const std::vector<Instruction>& block = frame_.function->blocks[number];
    b_.enter(starts_[number]);
    b_.instruction = block.front().number;
    for (const Instruction& each : block) {
      if (!each.notes.empty()) {
        if (b_.names) note_variable(each);
        continue;
      }
      b_.instruction = each.number;
      if (each.ends_block()) return leave_block(number, each);
      Lowered result = each.code == Phi    ? phis_[*each.result].take(b_)
                       : each.code == Call ? lower_call(each)
                                           : lower_plain(each, v_);
      if (!each.result) continue;
      if (b_.names) name_result(each, result);
      v_.define(*each.result, std::move(result));
    }
  }

  void leave_block(uint32_t number, const Instruction& last) {
    for (const uint64_t to : std::set(last.blocks.begin(), last.blocks.end())) {
      for (const Instruction& phi : frame_.function->blocks[to]) {
        if (phi.code != Phi) break;
        const auto from = std::ranges::find(phi.blocks, number);
        phis_[*phi.result].bring(v_.get(phi.operand(from - phi.blocks.begin())), b_);
      }
    }
    if (last.code == Return && !last.operands.empty()) result_.bring(v_.get(last.operand(0)), b_);
    if (last.code == Return || last.code == Unreachable) return b_.jump(end_);
    const auto target = [&](size_t index) { return starts_[field_at(last.blocks, index)]; };
    if (last.code == Branch && !last.operands.empty())
      return b_.branch(v_.get(last.operand(0)).part(), target(0), target(1));
    for (size_t i = 1; i < last.operands.size(); ++i)
      b_.jump_if(b_(Code::Eq, v_.get(last.operands[0]).part(), v_.get(last.operands[i]).part()),
                 target(i));
    b_.jump(target(0));
  }

  Lowered lower_call(const Instruction& call) {
    if (const std::optional<Intrinsic> which = p_.intrinsic(call, *frame_.function)) {
      IntrinsicCall operation(call, *which, v_);
      for (const auto sort : {&IntrinsicCall::as_arithmetic, &IntrinsicCall::as_resource_access,
                              &IntrinsicCall::as_stage_access, &IntrinsicCall::as_wave_operation}) {
        if (std::optional<Lowered> result = (operation.*sort)()) return std::move(*result);
      }
      return operation.as_lack();
    }
    const Definition& callee = p_.value(call.callee);
    if (callee.name.starts_with("llvm.lifetime.") || callee.name.starts_with("llvm.donothing"))
      return {};
    std::vector<Lowered> arguments;
    std::vector<ir::Value> scalars;
    for (const ValueId id : call.operands)
      std::ranges::copy(arguments.emplace_back(v_.get(id)).parts, std::back_inserter(scalars));
    if (!callee.link)
      return v_.opaque("the function " + plain_name(callee.name), ir::Effect::Anything, scalars,
                       call.type);
    Lowered result = FunctionLowering(v_, call.callee, depth_ + 1).run(arguments);
    b_.instruction = call.number;
    return result;
  }

  static ir::Number number_in(const Type& scalar) {
    return scalar.is_float()    ? ir::Number::Float
           : scalar.bits() == 1 ? ir::Number::Bool
                                : ir::Number::Int;
  }

  void name_result(const Instruction& each, const Lowered& result) {
    const std::vector<Leaf> leaves = v_.leaves(each.type);
    if (result.kind != Lowered::Kind::Numbers) {
      const bool is_handle =
          result.kind == Lowered::Kind::Handle && b_.module[result.part()].code == Code::Handle;
      return b_.name(is_handle              ? b_.module[result.part()].operands[0]
                     : result.parts.empty() ? b_.word(0)
                                            : result.parts.back(),
                     {.text = text("%{}", each.number), .number = ir::Number::Uint});
    }
    for (size_t i = 0; i < std::min(leaves.size(), result.parts.size()); ++i) {
      if (leaves.size() > 1 && b_.module[result.parts[i]].code <= Code::Undefined) continue;
      b_.name(
          v_.with_sign(result.parts[i], *leaves[i].type),
          {.text = leaves.size() == 1 ? text("%{}", each.number) : text("%{}.{}", each.number, i),
           .number = number_in(*leaves[i].type)});
    }
  }

  // A call of llvm.dbg.value or llvm.dbg.declare: a value, a variable, and which part of that.
  void note_variable(const Instruction& note) {
    const Function* function = frame_.function;
    if (note.notes.size() != 3 || p_.piece(note.notes[0], function).code != MetadataValue) return;
    const ValueId id = p_.value_of(note.notes[0], function);
    const Definition& definition = p_.value(id, function);
    if (!frame_.known.contains(id) && !p_.bits_of(id, function)) return;
    const Lowered& value = v_.get(id);
    if (value.kind == Lowered::Kind::Pointer) {
      const std::string whole = source_label(p_, note.notes[1], note.notes[2], 0).text;
      b_.module.variables[value.target].name = whole.substr(0, whole.find('['));
    }
    if (value.kind != Lowered::Kind::Numbers) return;
    for (const auto [leaf, part] : std::views::zip(v_.leaves(definition.type), value.parts)) {
      ir::Label label = source_label(p_, note.notes[1], note.notes[2], leaf.offset * 8);
      if (label.number == ir::Number::Bits || leaf.type->is_float())
        label.number = number_in(*leaf.type);
      b_.name(label.number == ir::Number::Int ? v_.with_sign(part, *leaf.type) : part, label);
    }
  }

  Values& v_;
  ir::Builder& b_;
  const Program& p_;
  size_t depth_;
  Values::Frame* caller_;
  Values::Frame frame_;
  std::vector<uint32_t> starts_;
  uint32_t end_ = 0;
  std::map<ValueId, Meeting> phis_;
  Meeting result_;
};

}  // namespace

void lower_program(const Program& program, ir::Builder& builder) {
  Values values(program, builder);
  for (const ValueId entry : values.declared.entries) {
    builder.begin_function();
    FunctionLowering lowering(values, entry, 0);
    builder.instruction = values.frame->function->blocks[0][0].number;
    lowering.run_as_entry();
    builder.end_function();
  }
  ir::find_tables(builder.module);
}

std::vector<ir::Value> IntrinsicCall::args(size_t first, size_t count) {
  std::vector<ir::Value> all;
  for (size_t index = first; index < first + count; ++index) all.push_back(arg(index));
  return all;
}

uint32_t IntrinsicCall::fixed(size_t index, size_t part) {
  const std::optional<uint64_t> bits = b.module.constant(whole(index).part(part));
  if (!bits) bad_input("its instruction {} needs a constant", call_.number);
  return *bits;
}

Lowered IntrinsicCall::as_lack() {
  using enum Intrinsic;
  const auto is_among = [&](Intrinsic first, Intrinsic last) {
    return which >= first && which <= last;
  };
  const std::string& symbol = v.program.value(call_.callee).name;
  const bool is_query = is_among(AllocateRayQuery, RayQueryCommittedObjectRayDirection) ||
                        is_among(RayQueryCandidateInstanceContributionToHitGroupIndex,
                                 RayQueryCommittedInstanceContributionToHitGroupIndex);
  const bool is_feedback = is_among(WriteSamplerFeedback, WriteSamplerFeedbackGrad);
  const bool hands_on = !call_.result || which == ReportHit || which == AllocateNodeOutputRecords;
  const ir::Effect effect = is_query                                  ? ir::Effect::Queries
                            : is_feedback || symbol.contains("Store") ? ir::Effect::Stores
                            : symbol.contains("tomic") || symbol.contains("Counter")
                                ? ir::Effect::Anything
                            : hands_on ? ir::Effect::HandsOn
                                       : ir::Effect::Reads;
  std::vector<ir::Value> operands;
  for (size_t index = 0; index + 1 < call_.operands.size(); ++index)
    std::ranges::copy(whole(index).parts, std::back_inserter(operands));
  const std::string lack =
      is_query ? "ray queries"
      : is_feedback
          ? "sampler feedback"
          : "the operation " + (which == Newer
                                    ? plain_name(symbol)
                                    : std::string(kIntrinsicNames[std::to_underlying(which)]));
  return v.opaque(lack, effect, std::move(operands), call_.type);
}

}  // namespace fp::dxil

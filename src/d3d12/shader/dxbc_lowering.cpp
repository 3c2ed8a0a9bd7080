// Lowers phases, branches and subroutines, and hands the other instructions on.
#include "d3d12/shader/dxbc_lowering.h"

#include "base/error.h"

namespace fp::dxbc {
namespace {

using ir::Code;
using ir::Value;

[[noreturn]] void badly_nested() { bad_input("its branches and loops do not nest"); }

bool begins_phase(const Instruction& instruction) {
  return is_between(instruction.opcode, Opcode::HsControlPointPhase, Opcode::HsJoinPhase);
}

class FlowLowering {
 public:
  using Instructions = std::span<const Instruction>;

  FlowLowering(const Program& program, const Container& container, const Aliases& aliases,
               ir::Builder& builder)
      : all_(program.instructions),
        b_(builder),
        r_(builder, container, aliases, program.has_ranges) {
    for (size_t at = 0; at < all_.size(); ++at) {
      if (all_[at].opcode == Opcode::Label)
        labels_[all_[at].operand(0).index[0]] = all_.subspan(at + 1);
    }
  }

  void lower() {
    std::vector<Instructions> phases;
    for (const auto phase :
         all_ | std::views::chunk_by([](auto&, auto& next) { return !begins_phase(next); }))
      phases.emplace_back(phase);
    if (b_.module.stage != Stage::Hull) {
      declare(all_);
      return add_function([&] { run(all_); });
    }
    if (phases.empty()) bad_input("its program is empty");
    declare(phases[0]);
    if (phases.size() > 1 && phases[1].front().opcode == Opcode::HsControlPointPhase) {
      declare(phases[1]);
      add_function([&] { run(phases[1]); });
    } else {
      b_.module.functions.emplace_back();
    }
    add_function([&] {
      for (const Instructions phase : phases) {
        if (phase.front().opcode == Opcode::HsForkPhase ||
            phase.front().opcode == Opcode::HsJoinPhase)
          run_instances(phase);
      }
    });
  }

 private:
  // An if, a loop or a switch.
  struct Construct {
    Opcode opcode{};
    uint32_t end = 0;
    uint32_t other = 0;  // The else, the loop's start, or where the next case is tested.
    Value selector = 0;
    std::optional<uint32_t> fallback;  // The block that runs if no test holds.
  };

  void declare(Instructions phase) {
    for (const Instruction& each : phase) {
      if (is_declaration(each.opcode)) r_.declare(each);
    }
  }

  void add_function(const auto& fill) {
    b_.begin_function();
    r_.begin_function();
    fill();
    b_.end_function();
  }

  void run_instances(Instructions phase) {
    declare(phase);
    const auto count = std::ranges::find_if(phase, [](const Instruction& each) {
      return is_between(each.opcode, Opcode::DclHsForkPhaseInstanceCount,
                        Opcode::DclHsJoinPhaseInstanceCount);
    });
    for (uint32_t instance = 0; instance < (count == phase.end() ? 1 : count->word(0));
         ++instance) {
      r_.begin_patch_instance(instance);
      run(phase);
    }
  }

  // A main program, a phase or a subroutine, in place. The count of calls bounds the recursion.
  void run(Instructions code) {
    constexpr size_t kDeepestCalls = D3D12_COMMONSHADER_SUBROUTINE_NESTING_LIMIT;
    if (returns_.size() > kDeepestCalls)
      bad_input("its subroutines nest more than {} deep", kDeepestCalls);
    returns_.push_back(b_.new_block());
    std::vector<Construct> outer = std::exchange(open_, {});
    for (const Instruction& each : code) {
      if (each.opcode == Opcode::Label) break;
      if (++lowered_ > ir::kMostOps) bad_input("it has more than {} operations", ir::kMostOps);
      if (is_declaration(each.opcode)) continue;
      r_.begin(each);
      if (!lower_flow(each) && !lower_signal(each) && !lower_arithmetic(each, r_, b_) &&
          !lower_access(each, r_, b_))
        b_.opaque(text("the instruction {}", each.facts().name), ir::Effect::Anything, {});
    }
    if (!open_.empty()) badly_nested();
    open_ = std::move(outer);
    go_on_in(returns_.back());
    returns_.pop_back();
  }

  void go_on_in(uint32_t block) {
    b_.jump(block);
    b_.enter(block);
  }

  Value condition(const Instruction& each, bool inverted = false) {
    const bool wants_bits = each.field(D3D10_SB_INSTRUCTION_TEST_BOOLEAN_MASK) != inverted;
    return b_(wants_bits ? Code::Ne : Code::Eq, r_.read(0), b_.word(0));
  }

  Construct& open(Opcode opcode) {
    if (open_.size() == ir::kDeepestNesting)
      bad_input("its branches nest more than {} deep", ir::kDeepestNesting);
    return open_.emplace_back(
        Construct{.opcode = opcode, .end = b_.new_block(), .other = b_.new_block()});
  }

  Construct& innermost(Opcode opcode) {
    if (open_.empty() || open_.back().opcode != opcode) badly_nested();
    return open_.back();
  }

  const Construct& enclosing_loop() const {
    const auto found = std::ranges::find_last(open_, Opcode::Loop, &Construct::opcode);
    if (found.empty()) badly_nested();
    return found.front();
  }

  // Runtimes take a break outside any loop or switch for a return.
  uint32_t way_out() const {
    const auto found = std::ranges::find_last_if(
        open_, [](const Construct& each) { return each.opcode != Opcode::If; });
    return found.empty() ? returns_.back() : found.front().end;
  }

  // A branch that has run, and one that has none, both go on behind the construct.
  void close(Opcode opcode) {
    const Construct last = innermost(opcode);
    open_.pop_back();
    b_.jump(last.end);
    b_.enter(last.other);
    b_.jump(last.fallback.value_or(last.end));
    b_.enter(last.end);
  }

  uint32_t begin_case() {
    const uint32_t body = b_.new_block();
    b_.jump(body);
    return body;
  }

  void call(const Operand& label) {
    const auto found = labels_.find(label.index[0]);
    if (found == labels_.end()) bad_input("it calls label {}, which it lacks", label.index[0]);
    run(found->second);
  }

  bool lower_flow(const Instruction& each) {
    using enum Opcode;
    switch (each.opcode) {
      case If: b_.jump_if(condition(each, /*inverted=*/true), open(If).other); break;
      case Else: go_to_else(); break;
      case Endif: close(If); break;
      case Loop: go_on_in(open(Loop).other); break;
      case Endloop:
        b_.jump(innermost(Loop).other);
        b_.enter(open_.back().end);
        open_.pop_back();
        break;
      case Switch:
        open(Switch).selector = r_.read(0);
        b_.jump(open_.back().other);
        break;
      case Case: {
        Construct& tests = innermost(Switch);
        const uint32_t body = begin_case();
        b_.enter(std::exchange(tests.other, b_.new_block()));
        b_.branch(b_(Code::Eq, tests.selector, r_.read(0)), body, tests.other);
        b_.enter(body);
        break;
      }
      case Default: b_.enter(innermost(Switch).fallback.emplace(begin_case())); break;
      case Endswitch: close(Switch); break;
      case Break: b_.jump(way_out()); break;
      case Breakc: b_.jump_if(condition(each), way_out()); break;
      case Continue: b_.jump(enclosing_loop().other); break;
      case Continuec: b_.jump_if(condition(each), enclosing_loop().other); break;
      case Ret: b_.jump(returns_.back()); break;
      case Retc: b_.jump_if(condition(each), returns_.back()); break;
      case Call: call(each.operand(0)); break;
      case Callc: {
        const uint32_t rest = b_.new_block();
        b_.jump_if(condition(each, /*inverted=*/true), rest);
        call(each.operand(1));
        go_on_in(rest);
        break;
      }
      default: return each.opcode == Nop || each.opcode == DebugBreak;
    }
    return true;
  }

  void go_to_else() {
    Construct& branch = innermost(Opcode::If);
    b_.jump(branch.end);
    b_.enter(std::exchange(branch.other, b_.new_block()));
  }

  // Those that tell the pipeline or the group something.
  bool lower_signal(const Instruction& each) {
    using enum Opcode;
    const Opcode opcode = each.opcode;
    const bool emits = opcode == Emit || opcode == EmitStream,
               cuts = opcode == Cut || opcode == CutStream;
    if (opcode == Discard) {
      b_.add({.code = Code::Discard, .operands = {condition(each)}});
    } else if (opcode == Sync) {
      const int bits =
          (each.field(D3D11_SB_SYNC_THREADS_IN_GROUP) ? ir::kWaitsForGroup : 0) |
          (each.field(D3D11_SB_SYNC_THREAD_GROUP_SHARED_MEMORY) ? ir::kOrdersGroupMemory : 0) |
          (each.field(D3D11_SB_SYNC_UNORDERED_ACCESS_VIEW_MEMORY_GROUP |
                      D3D11_SB_SYNC_UNORDERED_ACCESS_VIEW_MEMORY_GLOBAL)
               ? ir::kOrdersResources
               : 0);
      b_.add({.code = Code::Barrier, .mode = static_cast<uint8_t>(bits)});
    } else if (emits || cuts || opcode == EmitThenCut || opcode == EmitThenCutStream) {
      const uint32_t stream = each.operands.empty() ? 0 : each.operands[0].index[0];
      if (!cuts) b_.add({.code = Code::Emit, .place = stream});
      if (!emits) b_.add({.code = Code::Cut, .place = stream});
    } else {
      return false;
    }
    return true;
  }

  Instructions all_;
  ir::Builder& b_;
  Registers r_;
  std::map<uint32_t, Instructions> labels_;
  std::vector<Construct> open_;
  std::vector<uint32_t> returns_;
  size_t lowered_ = 0;
};

}  // namespace

void lower_program(const Program& program, const Container& container, const Aliases& aliases,
                   ir::Builder& builder) {
  FlowLowering(program, container, aliases, builder).lower();
}

}  // namespace fp::dxbc

#include "d3d12/shader/dxbc_control_flow.h"

#include "base/error.h"

namespace fp::dxbc {
namespace {

constexpr size_t kMaxNesting = 1024;

[[noreturn]] void badly_nested() { bad_input("its branches and loops do not nest"); }

bool falls_through(uint32_t opcode) {
  switch (opcode) {
    case D3D10_SB_OPCODE_BREAK:
    case D3D10_SB_OPCODE_CONTINUE:
    case D3D10_SB_OPCODE_ELSE:
    case D3D10_SB_OPCODE_ENDLOOP:
    case D3D10_SB_OPCODE_RET:
    case D3D10_SB_OPCODE_SWITCH: return false;
    default: return true;
  }
}

class FlowBuilder {
 public:
  // Subroutines are entered and left through two nodes after the end.
  explicit FlowBuilder(size_t count)
      : end_(count), calls_(count + 1), returns_(count + 2), next_(count + 3) {}

  void add(size_t index, uint32_t opcode) {
    if (falls_through(opcode)) link(index, index + 1);
    switch (opcode) {
      case D3D10_SB_OPCODE_IF:
      case D3D10_SB_OPCODE_LOOP:
      case D3D10_SB_OPCODE_SWITCH: open(index, opcode); break;
      case D3D10_SB_OPCODE_ELSE:
        add_branch(index + 1, D3D10_SB_OPCODE_IF).skippable = false;
        open_.back().exits.push_back(index);
        break;
      case D3D10_SB_OPCODE_CASE: add_branch(index, D3D10_SB_OPCODE_SWITCH); break;
      case D3D10_SB_OPCODE_DEFAULT:
        add_branch(index, D3D10_SB_OPCODE_SWITCH).skippable = false;
        break;
      case D3D10_SB_OPCODE_ENDIF: close(index, D3D10_SB_OPCODE_IF); break;
      case D3D10_SB_OPCODE_ENDSWITCH: close(index, D3D10_SB_OPCODE_SWITCH); break;
      case D3D10_SB_OPCODE_ENDLOOP:
        link(index, innermost(D3D10_SB_OPCODE_LOOP).start);
        close(index, D3D10_SB_OPCODE_LOOP);
        break;
      case D3D10_SB_OPCODE_BREAK:
      case D3D10_SB_OPCODE_BREAKC: enclosing(true).exits.push_back(index); break;
      case D3D10_SB_OPCODE_CONTINUE:
      case D3D10_SB_OPCODE_CONTINUEC: link(index, enclosing(false).start); break;
      case D3D10_SB_OPCODE_CALL:
      case D3D10_SB_OPCODE_CALLC:
      case D3D11_SB_OPCODE_INTERFACE_CALL:
        link(index, calls_);
        link(returns_, index + 1);
        break;
      case D3D10_SB_OPCODE_LABEL:
        link(calls_, index);
        in_subroutines_ = true;
        break;
      case D3D10_SB_OPCODE_RET:
      case D3D10_SB_OPCODE_RETC: link(index, in_subroutines_ ? returns_ : end_); break;
      case D3D10_SB_OPCODE_DISCARD: link(index, end_); break;
      default: break;
    }
  }

  std::vector<std::vector<size_t>> finish() && {
    if (!open_.empty()) badly_nested();
    return std::move(next_);
  }

 private:
  // An if, loop or switch.
  struct Construct {
    uint32_t opcode = 0;
    size_t start = 0;
    bool skippable = false;     // It has no else or default.
    std::vector<size_t> exits;  // The instructions that jump past its end.
  };

  void link(size_t from, size_t to) { next_[from].push_back(to); }

  void open(size_t index, uint32_t opcode) {
    if (open_.size() == kMaxNesting) bad_input("its branches nest more than {} deep", kMaxNesting);
    open_.push_back({opcode, index, opcode != D3D10_SB_OPCODE_LOOP});
  }

  Construct& innermost(uint32_t opcode) {
    if (open_.empty() || open_.back().opcode != opcode) badly_nested();
    return open_.back();
  }

  // The nearest loop, or the nearest loop or switch.
  Construct& enclosing(bool or_switch) {
    for (auto construct = open_.rbegin(); construct != open_.rend(); ++construct) {
      if (construct->opcode == D3D10_SB_OPCODE_LOOP ||
          (or_switch && construct->opcode == D3D10_SB_OPCODE_SWITCH)) {
        return *construct;
      }
    }
    badly_nested();
  }

  Construct& add_branch(size_t first, uint32_t opcode) {
    Construct& construct = innermost(opcode);
    link(construct.start, first);
    return construct;
  }

  void close(size_t index, uint32_t opcode) {
    const Construct& construct = innermost(opcode);
    if (construct.skippable) link(construct.start, index + 1);
    for (const size_t exit : construct.exits) link(exit, index + 1);
    open_.pop_back();
  }

  size_t end_;
  size_t calls_;
  size_t returns_;
  std::vector<std::vector<size_t>> next_;
  std::vector<Construct> open_;
  bool in_subroutines_ = false;
};

}  // namespace

std::vector<std::vector<size_t>> successors(const std::vector<Instruction>& instructions) {
  FlowBuilder builder(instructions.size());
  for (size_t i = 0; i < instructions.size(); ++i) builder.add(i, instructions[i].opcode);
  return std::move(builder).finish();
}

}  // namespace fp::dxbc

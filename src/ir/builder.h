// Appends operations to a module, and turns a reader's registers into SSA form.
#pragma once

#include <map>
#include <string_view>
#include <unordered_map>

#include "ir/module.h"

namespace fp::ir {

// What can be set again and again, within one function.
enum class Local : uint32_t {};

// Every method throws an Error for bad input past the limits.
class Builder {
 public:
  // Without `names`, the module gets no labels.
  Builder(Module& module, bool names) : module(module), names(names) {}

  Value constant(uint64_t bits, Width width);
  Value word(uint32_t bits) { return constant(bits, Width::Word); }
  Value wide(uint64_t bits) { return constant(bits, Width::Wide); }
  Value real(double value, Width width = Width::Word);
  Value undefined(Width width = Width::Word);
  Width width_of(Value value) const { return module[value].width; }

  Value add(Op op);
  // Arithmetic. Sums and products of constants are worked out here.
  Value operator()(Code code, Value first);
  Value operator()(Code code, Value first, Value second);
  Value convert(Code code, Value value, Width to);
  Value select(Value condition, Value yes, Value no);
  Value system(System which);
  // Adds an operation with several results, and gives those.
  std::vector<Value> parts(Op op, uint8_t count);
  Value opaque(std::string_view lack, Effect effect, std::vector<Value> operands,
               Width width = Width::None);
  void name(Value value, Label label);
  uint32_t add_variable(Variable variable, uint64_t bytes);

  Local new_local(Width width);
  Value get(Local local) { return value_in(block_, local); }
  void set(Local local, Value value) { locals_[block_][local] = value; }

  void begin_function();
  void end_function();
  uint32_t new_block();
  void enter(uint32_t block) { block_ = block; }
  // Each ends the block. What follows cannot be reached until another is entered.
  void jump(uint32_t to) { end_block({}, {to}); }
  void branch(Value condition, uint32_t yes, uint32_t no) { end_block({condition}, {yes, no}); }
  // It goes on here if the condition is false.
  void jump_if(Value condition, uint32_t to);
  void leave() { end_block({}, {}); }

  Module& module;
  const bool names;
  uint32_t instruction = 0;
  bool is_relaxed = false;

 private:
  struct OpenPhi {
    Value value = 0;
    uint32_t block = 0;
    Local local{};
  };

  Value append(Op op);
  Value value_in(uint32_t block, Local local);
  void end_block(std::vector<Value> operands, std::vector<uint32_t> next);
  void drop_needless_phis(Function& function);

  std::map<std::pair<uint64_t, Width>, Value> constants_;
  std::map<Width, Value> undefined_;
  std::vector<Block> blocks_;
  std::vector<std::unordered_map<Local, Value>> locals_;  // As each block leaves them.
  std::vector<Width> local_widths_;
  std::vector<OpenPhi> phis_;
  uint32_t block_ = 0;
  uint64_t variable_bytes_ = 0;
};

}  // namespace fp::ir

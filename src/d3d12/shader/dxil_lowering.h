// Turns a DXIL module into the IR. All of it throws an Error for bad input.
#pragma once

#include "d3d12/shader/dxil_values.h"

namespace fp::dxil {

void lower_program(const Program& program, ir::Builder& builder);

// Any instruction but a branch, a phi and a call.
Lowered lower_plain(const Instruction& instruction, Values& values);

// A call of dx.op, whose arguments are counted from behind the operation's number.
class IntrinsicCall {
 public:
  IntrinsicCall(const Instruction& call, Intrinsic which, Values& values)
      : which(which), v(values), b(values.b), call_(call) {}

  // Empty if it is not of that sort.
  std::optional<Lowered> as_arithmetic();
  std::optional<Lowered> as_wave_operation();
  std::optional<Lowered> as_stage_access();
  std::optional<Lowered> as_resource_access();
  Lowered as_lack();

  const Lowered& whole(size_t index) { return v.get(call_.operand(index + 1)); }
  ir::Value arg(size_t index) { return whole(index).part(); }
  std::vector<ir::Value> args(size_t first, size_t count);
  uint32_t fixed(size_t index, size_t part = 0);
  // A bit for each part of its result that is used.
  uint32_t extracted_parts();
  const Type& arg_type(size_t index) const { return v.type_of(call_.operand(index + 1)); }
  const Type& result_type() const { return v.first_scalar(call_.type); }

  const Intrinsic which;
  Values& v;
  ir::Builder& b;

 private:
  const Instruction& call_;
};

}  // namespace fp::dxil

// What the operations of DXIL do with the resource whose handle they are given.
#pragma once

#include "d3d12/shader/dxil_code.h"

namespace fp::dxil {

// In a call, the operation's own number comes first.
constexpr size_t kHandleOperand = 1;

enum class HandleUse : uint8_t {
  Unknown,
  Passes,     // Its result is a handle of the same resource.
  Describes,  // It leaves the contents alone.
  Reads,
  Stores,
  Atomic,
  Counts,
};

HandleUse handle_use(const Instruction& instruction);

}  // namespace fp::dxil

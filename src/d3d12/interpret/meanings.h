// One function for each call of a list or a queue, which says what that call does. The program does
// not link while one is missing.
#pragma once

#include "d3d12/api/calls.h"
#include "d3d12/interpret/interpreter.h"

namespace fp {

#define FP_DECLARE(Type) void interpret(const api::Type& call, Action& action);
FP_EACH_GPU_CALL(FP_DECLARE)
#undef FP_DECLARE

// An array that a call may leave out.
template <class T>
std::span<const T> elements(const T* first, size_t count) {
  return {first, first ? count : 0};
}

}  // namespace fp

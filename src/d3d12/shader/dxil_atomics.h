// Finds what a DXIL program changes atomically, and whether the order of its threads can show.
#pragma once

#include <set>

#include "base/bytes.h"

namespace fp {

struct DxilAtomics {
  // It uses the value of an atomic, or changes a UAV's counter.
  bool depend_on_order = false;
  // The UAVs that they work on. Shader model 6.6 names one by its space and first register, and
  // those before it by its place among the shader's UAVs.
  std::set<std::pair<uint64_t, uint64_t>> registers;
  std::set<uint64_t> places;
};

// Reads an LLVM 3.7 module. Throws an Error for bad input.
DxilAtomics read_dxil_atomics(ByteView bitcode);

}  // namespace fp

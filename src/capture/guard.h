// Keeps the tool's exceptions from reaching the program.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <type_traits>

#include "base/hash.h"
#include "base/log.h"

namespace fp::record {

// A failure is logged, and gives an empty result.
template <class Work>
auto guarded(Work work) noexcept -> std::invoke_result_t<Work> {
  try {
    return work();
  } catch (const std::exception& error) {
    log_line(error.what());
    return std::invoke_result_t<Work>();
  }
}

// For --quit. The program's own clean-up could wait for the GPU, or for the tool.
[[noreturn]] inline void quit_program() {
  std::fflush(nullptr);
  std::_Exit(0);
}

}  // namespace fp::record

// Runs any shader on resources so small that a sanitizer sees each step outside them.
#pragma once

#include "cpu/program.h"

namespace fp::fuzz {

// Plainly, and under each watcher. What the CPU cannot run, or takes long over, is no fault.
void run_on_small_resources(const cpu::Shader& shader);

}  // namespace fp::fuzz

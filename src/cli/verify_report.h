// Prints what `verify` found.
#pragma once

#include "cli/output.h"
#include "d3d12/replay/verify.h"

namespace fp {

// With `all`, the identical checkpoints are listed too.
void print_verification(const std::string& file, const Verification& result, bool all);
Json verification_json(const std::string& file, const Verification& result, ExitCode code);

}  // namespace fp

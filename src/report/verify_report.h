// Prints what `verify` found in one capture.
#pragma once

#include "engine/verify.h"

namespace fp {

// With `all`, the identical checkpoints are listed too.
void print_checkpoints(const Verification& result, bool all);
void print_verification(const std::string& file, const Verification& result);

Json verification_json(const std::string& file, const Verification& result, ExitCode code);

// As "4 identical, 0 differ, 0 order-dependent, 0 missing".
std::string counts_text(const Verification& result);
// A line for each reason not to pass, with at most `most` checkpoints among them.
std::vector<std::string> findings_text(const Verification& result, bool strict, size_t most);

}  // namespace fp

// The life of a worker process.
// Empty unless the command line is a worker's. Otherwise it takes jobs until its client ends it.
#pragma once

#include "base/error.h"

namespace fp {

std::optional<ExitCode> run_if_worker(const std::vector<std::string>& words);

}  // namespace fp

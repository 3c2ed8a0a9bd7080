// Runs the command that a command line names.
#pragma once

#include <string>
#include <vector>

#include "model/backend.h"

namespace fp {

// `words` leaves out the program's own name. Prints any error, and returns the exit code.
int run_command_line(const std::vector<std::string>& words);

class Backend;
std::vector<const Backend*> all_backends();

}  // namespace fp

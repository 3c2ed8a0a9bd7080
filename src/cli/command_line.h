// Runs the command that a command line names.
#pragma once

#include <string>
#include <vector>

namespace fp {

// `words` leaves out the program's own name. Prints any error, and returns the exit code.
int run_command_line(const std::vector<std::string>& words);

}  // namespace fp

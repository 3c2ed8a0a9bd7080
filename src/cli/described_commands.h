// What the commands declare of themselves, for help, the man page and the completions.
#pragma once

#include "cli/command.h"

namespace fp {

struct DescribedCommand {
  std::string name;
  std::string summary;
  std::unique_ptr<Command> command;  // Holds what `usage` reads into.
  Usage usage;
};

// In the order of their names.
std::vector<DescribedCommand> described_commands();

// As "export FILE -o OUT [OPTIONS]".
std::string synopsis(const std::string& name, const Usage& usage);

// As "-o" and "--output". A positional has none.
std::vector<std::string> spellings(const Parameter& parameter);

}  // namespace fp

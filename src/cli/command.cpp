#include "cli/command.h"

#include <limits>

namespace fp {

void Usage::flag(const std::string& names, bool& into, const std::string& help) {
  parameters.push_back({.kind = Parameter::Kind::Flag,
                        .names = names,
                        .help = help,
                        .read = [&into](const std::string&) { into = true; }});
}

std::vector<CommandEntry>& registered_commands() {
  static std::vector<CommandEntry> commands;
  return commands;
}

}  // namespace fp

#include "cli/described_commands.h"

#include <algorithm>

#include "format/setting_values.h"

namespace fp {

std::vector<DescribedCommand> described_commands() {
  std::vector<DescribedCommand> all;
  for (const CommandEntry& entry : registered_commands()) {
    DescribedCommand& added = all.emplace_back(entry.name, entry.summary, entry.make());
    added.command->declare(added.usage);
  }
  std::ranges::sort(all, {}, &DescribedCommand::name);
  return all;
}

std::string synopsis(const std::string& name, const Usage& usage) {
  std::string line = name;
  for (const Parameter& parameter : usage.parameters) {
    if (parameter.kind == Parameter::Kind::Positional) {
      const std::string word = parameter.names + (parameter.repeats ? "..." : "");
      line += parameter.required ? " " + word : " [" + word + "]";
    } else if (parameter.required) {
      line += " " + spellings(parameter).front() + " " + parameter.value_name;
    }
  }
  return line + " [OPTIONS]" + (usage.program_words ? " -- PROGRAM [ARGS...]" : "");
}

std::vector<std::string> spellings(const Parameter& parameter) {
  if (parameter.kind == Parameter::Kind::Positional) return {};
  return split_list(parameter.names);
}

}  // namespace fp

#include "rules/rule_files.h"

#include <algorithm>

#include "base/files.h"
#include "rules/rule_parser.h"

namespace fp::edit {

std::vector<Rule> read_rules(const Rules& given) {
  const auto& [files, lines] = given;
  std::vector<Rule> rules;
  for (const std::string& name : files) {
    const std::filesystem::path path = name;
    std::vector<Rule> found = parse_rules(read_file(path, kLargestRulesText), path.string());
    if (found.empty()) bad_input("{} holds no rule", path.string());
    for (Rule& rule : found) rules.emplace_back(std::move(rule)).folder = path.parent_path();
  }
  for (const std::string& line : lines) {
    std::optional<Rule> rule = parse_rule(line, "--rule");
    if (!rule) bad_input("--rule needs a rule, as \"skip event=120\"");
    rules.push_back(std::move(*rule));
  }
  return rules;
}

std::filesystem::path shader_path(const Rule& rule) {
  // A rules file may come from Windows.
  std::string name = rule.replacement.file;
  std::ranges::replace(name, '\\', '/');
  return rule.folder / name;
}

}  // namespace fp::edit

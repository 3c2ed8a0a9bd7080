// Reads rules from text. It opens no file, and throws only an Error for bad input.
#pragma once

#include "rules/rule.h"

namespace fp::edit {

constexpr size_t kLargestRulesText = kMiB;

// One line. Empty if it is blank, or only a comment. Errors start with `origin`.
std::optional<Rule> parse_rule(std::string_view line, const std::string& origin);

// A file's bytes: UTF-8, or UTF-16 with a byte-order mark. Errors start with `name` and the line.
std::vector<Rule> parse_rules(std::string_view bytes, const std::string& name);

}  // namespace fp::edit

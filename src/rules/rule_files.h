// Reads the rules that a command was given, and finds the files that they name.
#pragma once

#include "model/rules.h"
#include "rules/rule.h"

namespace fp::edit {

constexpr size_t kLargestShader = 64 * kMiB;

// Throws an Error for bad input.
std::vector<Rule> read_rules(const Rules& given);

// Of a replacement.
std::filesystem::path shader_path(const Rule& rule);

}  // namespace fp::edit

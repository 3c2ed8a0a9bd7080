// Turns the numbers of a `set` or a `solid` rule into the words that it writes.
#pragma once

#include <functional>

#include "model/probing.h"
#include "rules/rule.h"

namespace fp::edit {

constexpr uint32_t kLargestConstants = 65536;

struct ConstantWords {
  uint32_t slot = 0;
  uint32_t space = 0;
  std::map<uint32_t, uint32_t> words;  // By their offsets in bytes.
};

// Empty if the shader has no such constant. Throws an Error if the values do not fit it.
// `reflection` gives the shader's as JSON, and is called only for a constant that has a name.
std::optional<ConstantWords> constant_words(const Constant& constant,
                                            const std::function<std::string()>& reflection);

// One channel of a colour, as near as a target of that type can take it.
uint32_t channel_word(double value, NumberType type);

}  // namespace fp::edit

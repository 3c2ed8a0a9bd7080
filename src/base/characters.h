// Reads UTF-8 a character at a time, and measures it as a terminal shows it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/hash.h"

namespace fp {

struct Character {
  uint32_t code = 0;  // The byte itself, if it does not start a valid character.
  size_t bytes = 1;
  bool valid = true;
};

// `text` is not empty.
Character first_character(std::string_view text);

// Whether it acts on a terminal, or on the order of the text around it, instead of being shown.
bool is_control(uint32_t code);

// Makes text safe for a terminal: control characters, those that reverse the direction of text,
// and bytes that are not UTF-8 are spelled out, as \n, \x1b or \u202e.
std::string escaped(std::string_view text);

size_t display_width(std::string_view text);

// Text that is wider ends in "...". `width` is then at least 3.
std::string cut_to_width(std::string_view text, size_t width);

}  // namespace fp

// Reads the value after a rule's `key=`. Each throws an Error for bad input.
#pragma once

#include <charconv>

#include "rules/rule.h"

namespace fp::edit {

constexpr std::string_view kBlanks = " \t\r\n";

// Between commas, trimmed and in lower case.
std::vector<std::string> items_of(std::string_view list);

template <class T>
bool reads_as(std::string_view word, T& number, auto... base) {
  const auto [end, error] = std::from_chars(word.begin(), word.end(), number, base...);
  return error == std::errc() && end == word.end();
}

std::vector<Interval> intervals(std::string_view key, std::string_view list);
std::vector<double> numbers(std::string_view key, std::string_view list);
Colour colour(std::string_view value);
ThreadWindow thread_window(std::string_view value);
uint8_t write_mask(std::string_view value);

}  // namespace fp::edit

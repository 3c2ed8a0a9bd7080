// Reads a word that a user gave, on the command line, in a file or in an address.
#pragma once

#include <filesystem>

#include "base/hash.h"

namespace fp {

// Numbers are decimal. Text is UTF-8 on both
// systems, and so is a path's string(). `name` is the word's, for the error.
void read_value(std::string_view name, const std::string& word, std::string& into);
void read_value(std::string_view name, const std::string& word, std::filesystem::path& into);
void read_value(std::string_view name, const std::string& word, uint32_t& into);
void read_value(std::string_view name, const std::string& word, uint64_t& into);

template <class T>
void read_value(std::string_view name, const std::string& word, std::optional<T>& into) {
  read_value(name, word, into.emplace());
}

template <class T>
void read_value(std::string_view name, const std::string& word, std::vector<T>& into) {
  read_value(name, word, into.emplace_back());
}

}  // namespace fp

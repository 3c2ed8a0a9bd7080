// Formatting and converting text. All text in the project is UTF-8.
#pragma once

#include <format>
#include <string>
#include <string_view>

#include "base/hash.h"

namespace fp {

std::string format_arguments(std::string_view pattern, std::format_args arguments);

// std::format, with the formatting code compiled once instead of in every file.
template <class... Args>
std::string text(std::format_string<const Args&...> pattern, const Args&... args) {
  return format_arguments(pattern.get(), std::make_format_args(args...));
}

// A surrogate with no partner becomes U+FFFD.
std::string to_utf8(std::u16string_view utf16);

// A file's bytes as UTF-8 with no byte-order mark. Windows PowerShell's `>` writes UTF-16 with one.
std::string decoded_text(std::string_view bytes);
// Without blanks and line ends at either side.
std::string_view trimmed(std::string_view words);
// Lines count from 1. Empty past the last.
std::string_view line_of(std::string_view all, uint64_t line);
// Whichever line ends it has.
std::vector<std::string_view> lines_of(std::string_view all);

// As "512 B" or "1.5 MiB".
std::string size_text(uint64_t bytes);
// As "1 pass" or "3 passes". The plural is the noun with an s unless given.
std::string count_text(uint64_t count, std::string_view noun, std::string_view plural = {});
std::string hex_text(ByteView bytes);
std::string joined(const std::vector<std::string>& parts, std::string_view separator);

}  // namespace fp

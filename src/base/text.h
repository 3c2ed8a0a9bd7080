// Formatting and converting text. All text in the project is UTF-8.
#pragma once

#include <format>
#include <string>
#include <string_view>

namespace fp {

std::string format_arguments(std::string_view pattern, std::format_args arguments);

// std::format, with the formatting code compiled once instead of in every file.
template <class... Args>
std::string text(std::format_string<const Args&...> pattern, const Args&... args) {
  return format_arguments(pattern.get(), std::make_format_args(args...));
}

// A surrogate with no partner becomes U+FFFD.
std::string to_utf8(std::u16string_view utf16);

}  // namespace fp

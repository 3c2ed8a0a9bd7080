#include "base/text.h"

#include <filesystem>

namespace fp {

std::string format_arguments(std::string_view pattern, std::format_args arguments) {
  return std::vformat(pattern, arguments);
}

std::string to_utf8(std::u16string_view utf16) {
  const auto is_high = [](char16_t unit) { return (unit & 0xfc00) == 0xd800; };
  const auto is_low = [](char16_t unit) { return (unit & 0xfc00) == 0xdc00; };
  std::u16string valid(utf16);
  for (size_t i = 0; i < valid.size(); ++i) {
    if (is_high(valid[i]) && i + 1 < valid.size() && is_low(valid[i + 1])) {
      ++i;
    } else if (is_high(valid[i]) || is_low(valid[i])) {
      valid[i] = u'\ufffd';
    }
  }
  const std::u8string utf8 = std::filesystem::path(valid).u8string();
  return {utf8.begin(), utf8.end()};
}

}  // namespace fp

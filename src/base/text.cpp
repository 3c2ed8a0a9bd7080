#include "base/text.h"

#include <algorithm>
#include <array>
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

std::string decoded_text(std::string_view bytes) {
  const bool big_endian = bytes.starts_with("\xfe\xff");
  if (!big_endian && !bytes.starts_with("\xff\xfe")) {
    return std::string(bytes.substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0));
  }
  std::u16string wide;
  for (size_t i = 2; i + 1 < bytes.size(); i += 2) {
    wide += static_cast<char16_t>(static_cast<uint8_t>(bytes[i + big_endian]) |
                                  static_cast<uint8_t>(bytes[i + !big_endian]) << 8);
  }
  return to_utf8(wide);
}

std::string_view line_of(std::string_view all, uint64_t line) {
  for (; line > 1 && !all.empty(); --line)
    all.remove_prefix(std::min(all.find('\n'), all.size() - 1) + 1);
  return all.substr(0, all.find('\n'));
}

std::string_view trimmed(std::string_view words) {
  constexpr std::string_view kAnyBlank = " \t\r\n";
  words.remove_prefix(std::min(words.find_first_not_of(kAnyBlank), words.size()));
  return words.substr(0, words.find_last_not_of(kAnyBlank) + 1);
}

std::vector<std::string_view> lines_of(std::string_view all) {
  std::vector<std::string_view> lines;
  while (!all.empty()) {
    all.remove_prefix(lines.emplace_back(all.substr(0, all.find_first_of("\r\n"))).size());
    all.remove_prefix(all.starts_with("\r\n") ? 2 : std::min<size_t>(all.size(), 1));
  }
  return lines;
}

std::string size_text(uint64_t bytes) {
  if (bytes < 1024) return text("{} B", bytes);
  constexpr std::array kUnits = {"KiB", "MiB", "GiB", "TiB"};
  double value = static_cast<double>(bytes) / 1024;
  size_t unit = 0;
  for (; value >= 1024 && unit + 1 < kUnits.size(); ++unit) value /= 1024;
  return text("{:.1f} {}", value, kUnits[unit]);
}

std::string count_text(uint64_t count, std::string_view noun, std::string_view plural) {
  if (count == 1) return text("1 {}", noun);
  return plural.empty() ? text("{} {}s", count, noun) : text("{} {}", count, plural);
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  std::string whole;
  for (const std::string& part : parts) {
    if (&part != parts.data()) whole += separator;
    whole += part;
  }
  return whole;
}

std::string hex_text(ByteView bytes) {
  std::string digits;
  for (const uint8_t byte : bytes) digits += text("{:02x}", byte);
  return digits;
}

}  // namespace fp

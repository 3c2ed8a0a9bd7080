#include "format/setting_values.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/error.h"
#include "format/capture_settings.h"

namespace fp {
namespace {

// Windows' virtual-key codes, which a Linux build has no header for.
constexpr uint32_t kFirstFunctionKey = 0x70;
constexpr uint32_t kFunctionKeys = 24;
constexpr std::pair<std::string_view, uint32_t> kNamedKeys[] = {
    {"none", 0},      {"pause", 0x13},      {"pageup", 0x21},      {"pagedown", 0x22},
    {"end", 0x23},    {"home", 0x24},       {"printscreen", 0x2c}, {"insert", 0x2d},
    {"delete", 0x2e}, {"scrolllock", 0x91},
};

std::string with_letters_moved(std::string_view text, char from, char to) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= from && letter < from + 26) letter = static_cast<char>(letter - from + to);
  }
  return result;
}

}  // namespace

std::string lower_case(std::string_view text) { return with_letters_moved(text, 'A', 'a'); }

std::string upper_case(std::string_view text) { return with_letters_moved(text, 'a', 'A'); }

uint64_t read_count(std::string_view source, std::string_view value, uint64_t least,
                    uint64_t most) {
  const std::string_view digits = trimmed(value);
  uint64_t count = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), count);
  if (error != std::errc{} || end != digits.end() || count < least || count > most) {
    bad_input("{} must be a whole number from {} to {}, not '{}'", source, least, most, value);
  }
  return count;
}

bool read_switch(std::string_view source, std::string_view value) {
  const std::string word = lower_case(trimmed(value));
  if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
  if (word == "false" || word == "no" || word == "off" || word == "0") return false;
  bad_input("{} must be true or false, not '{}'", source, value);
}

uint64_t read_size(std::string_view source, std::string_view value) {
  constexpr std::string_view kPrefixes = "kmgt";
  constexpr double kLargest = 0x1p50;
  const std::string_view word = trimmed(value);
  double size = 0;
  const auto [end, error] =
      std::from_chars(word.begin(), word.end(), size, std::chars_format::fixed);
  std::string unit = lower_case(trimmed({end, word.end()}));
  if (!unit.empty() && kPrefixes.contains(unit[0])) {
    size *= static_cast<double>(uint64_t{1} << (10 * (kPrefixes.find(unit[0]) + 1)));
    unit.erase(0, unit.ends_with("ib") && unit.size() == 3 ? 2 : 1);
  }
  const bool in_range = size >= 1 && size <= kLargest;
  if (error != std::errc{} || !(unit.empty() || unit == "b") || !in_range) {
    bad_input("{} must be a size from 1 byte to 1024 TiB, such as 512MiB or 2GiB, not '{}'", source,
              value);
  }
  return static_cast<uint64_t>(size);
}

uint32_t read_key(std::string_view source, std::string_view value) {
  const std::string name = lower_case(trimmed(value));
  for (const auto& [known, code] : kNamedKeys) {
    if (name == known) return code;
  }
  for (uint32_t i = 0; i < kFunctionKeys; ++i) {
    if (name == text("f{}", i + 1)) return kFirstFunctionKey + i;
  }
  if (name.size() == 1 && std::isalnum(static_cast<unsigned char>(name[0]))) {
    return static_cast<unsigned char>(upper_case(name)[0]);
  }
  bad_input(
      "{} must be F1 to F24, a letter, a digit, PrintScreen, ScrollLock, Pause, Insert, Delete, "
      "Home, End, PageUp, PageDown or none, not '{}'",
      source, value);
}

std::string read_api(std::string_view source, std::string_view value) {
  std::string api = lower_case(trimmed(value));
  if (api != kDirect3dApi && api != kVulkanApi)
    bad_input("{} must be {} or {}, not '{}'", source, kDirect3dApi, kVulkanApi, value);
  return api;
}

std::string with_home(std::string_view source, const std::string& path) {
  if (path != "~" && !path.starts_with("~/") && !path.starts_with("~\\")) return path;
  // Wine keeps the Linux home under a name of its own, behind a prefix for the kernel.
  for (const char* name : {"WINEHOMEDIR", "USERPROFILE", "HOME"}) {
    const char* const found =
        std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets these.
    std::string_view home = found ? found : "";
    if (home.starts_with("\\??\\")) home.remove_prefix(4);
    if (!home.empty()) return text("{}/{}", home, path.substr(std::min<size_t>(path.size(), 2)));
  }
  bad_input("{} starts with ~, and no variable names the home folder; write the whole path",
            source);
}

std::vector<std::string> split_list(std::string_view list) {
  std::vector<std::string> items(1);
  for (size_t i = 0; i < list.size(); ++i) {
    if (list[i] == ',') {
      items.emplace_back();
      continue;
    }
    if (list.substr(i, 2) == "\\," || list.substr(i, 2) == "\\\\") ++i;
    items.back() += list[i];
  }
  std::erase(items, "");
  return items;
}

std::string join_list(const std::vector<std::string>& items) {
  std::string list;
  for (const std::string& item : items) {
    if (!list.empty()) list += ',';
    for (const char letter : item) {
      if (letter == ',' || letter == '\\') list += '\\';
      list += letter;
    }
  }
  return list;
}

size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector cost(from.size() + 1, std::vector<size_t>(to.size() + 1));
  for (size_t i = 0; i <= from.size(); ++i) {
    for (size_t j = 0; j <= to.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      const size_t change = from[i - 1] == to[j - 1] ? 0 : 1;
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + change});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost.back().back();
}

}  // namespace fp

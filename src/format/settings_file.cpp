// Reads frameproof.toml.
#define TOML_ENABLE_FORMATTERS 0
#define TOML_ENABLE_WINDOWS_COMPAT 0
#define TOML_MAX_NESTED_VALUES 8
#include <algorithm>
#include <cstring>
#include <fstream>
#include <toml++/toml.hpp>

#include "base/error.h"
#include "format/setting_keys.h"
#include "format/setting_values.h"
#include "format/standin_files.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLargestFile = size_t{16} * 1024;
// The parser recurses once for each part of a dotted key.
constexpr size_t kMostDotsInLine = 256;

std::string read_text(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string content(kLargestFile + 1, 0);
  if (!file || !fs::is_regular_file(path)) {
    bad_input("{} cannot be read; check that it is a file and that you may read it", path.string());
  }
  file.read(content.data(), std::ssize(content));
  content.resize(file.gcount());
  if (content.size() > kLargestFile) {
    bad_input("{} is larger than {} bytes, the limit for settings", path.string(), kLargestFile);
  }
  return decoded_text(content);
}

constexpr std::string_view kBackslashHint =
    "in double quotes a backslash starts an escape, as in \\n; use single quotes, or forward "
    "slashes";

// The parser only tells what it took the start of a value for.
std::string true_cause(std::string_view line, std::string_view description) {
  const size_t equals = line.find('=');
  const std::string_view value =
      equals == std::string_view::npos
          ? ""
          : trimmed(line.substr(equals + 1, line.find('#') - equals - 1));
  if (value.starts_with('"') && value.contains('\\')) return std::string(kBackslashHint);
  if (value.empty() || value.find_first_of("\"'[{") == 0 || description.contains("redefine"))
    return std::string(description);
  return text("text needs quotes, as in {} = '{}'", trimmed(line.substr(0, equals)), value);
}

toml::table parse(const fs::path& path) {
  const std::string content = read_text(path);
  size_t dots = 0;
  for (const char letter : content) {
    dots = letter == '\n' ? 0 : dots + (letter == '.');
    if (dots > kMostDotsInLine) {
      bad_input("{} has a line with more than {} dots", path.string(), kMostDotsInLine);
    }
  }
  try {
    return toml::parse(content);
  } catch (const toml::parse_error& error) {
    const uint32_t number = error.source().begin.line;
    const std::vector<std::string_view> lines = lines_of(content);
    bad_input("{}, line {}: {}", path.string(), number,
              true_cause(number - 1 < lines.size() ? lines[number - 1] : "", error.description()));
  }
}

std::string scalar_text(const toml::node& node, const std::string& source) {
  if (const auto* const string = node.as_string()) return string->get();
  if (const auto* const integer = node.as_integer()) return std::to_string(integer->get());
  if (const auto* const boolean = node.as_boolean()) return boolean->get() ? "true" : "false";
  bad_input("{} must be text in quotes, a whole number, true or false", source);
}

}  // namespace

Settings settings_in_folder(const fs::path& folder) {
  const std::optional<fs::path> path = find_ignoring_case(folder, "frameproof.toml");
  if (!path) return {};
  Settings settings;
  for (const toml::table table = parse(*path); const auto& [name, node] : table) {
    const std::string place = text("{}, line {}", path->string(), name.source().begin.line);
    const auto [key, distance] = nearest_setting_key(name.str());
    if (distance != 0) {
      bad_input("{}: '{}' is not a setting; the nearest is '{}'", place, name.str(), key->name);
    }
    if (std::ranges::contains(settings, key->name, &Setting::key)) {
      bad_input("{}: '{}' is set twice; remove one", place, key->name);
    }
    Setting setting{std::string(key->name), {}, text("{}: {}", place, name.str())};
    if (key->type == SettingKey::Type::List && node.is_array()) {
      for (const toml::node& item : *node.as_array()) {
        setting.values.push_back(scalar_text(item, setting.source));
      }
    } else {
      setting.values = {scalar_text(node, setting.source)};
    }
    if (key->type == SettingKey::Type::Path) {
      std::string& given = setting.values[0];
      if (std::ranges::any_of(given, [](unsigned char letter) { return std::iscntrl(letter); }))
        bad_input("{} holds a control character: {}", setting.source, kBackslashHint);
      given = with_home(setting.source, given);
      // Under Wine, /a/b is a whole path too, though it has no drive.
      if (!fs::path(given).has_root_directory()) given = (folder / given).string();
    }
    settings.push_back(std::move(setting));
  }
  return settings;
}

}  // namespace fp

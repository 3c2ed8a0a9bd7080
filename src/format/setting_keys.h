// The one table of settings, which serves flags, FRAMEPROOF_ variables and frameproof.toml.
#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "format/capture_settings.h"

namespace fp {

// One key's value, as it was given.
struct Setting {
  std::string key;                  // As in the table.
  std::vector<std::string> values;  // Exactly one, unless the key takes a list.
  std::string source;               // The flag, variable or line, for errors.
};
using Settings = std::vector<Setting>;

struct SettingKey {
  enum class Type : uint8_t { Value, Switch, List, Path };

  std::string_view name;  // The flag, without its dashes.
  Type type;
  std::string_view value_name;
  std::string_view help;
  void (*apply)(const Setting& setting, CaptureSettings& into);
};

std::span<const SettingKey> setting_keys();

// The key with the most similar name. Case does not matter, and _ is the same as -.
struct NearestKey {
  const SettingKey* key = nullptr;
  size_t distance = 0;
};
NearestKey nearest_setting_key(std::string_view name);

// As FRAMEPROOF_WHOLE_RUN for whole-run.
std::string setting_variable(std::string_view key);

// Other tools of the project share the prefix, so only a near miss of a key is an error.
Settings settings_in_environment(const std::map<std::string, std::string>& environment);

// Those of the frameproof.toml in `folder`, if there is one. Its paths start from that folder.
Settings settings_in_folder(const std::filesystem::path& folder);

// Layers come in order of rising priority. Keeps one setting for each key, and drops those that a
// higher layer contradicts, as whole-run under frame.
Settings merge_settings(std::span<const Settings> layers);

// Throws an Error for a bad value, or for two that contradict each other.
CaptureSettings resolve_settings(const Settings& merged);

// The variables from which settings_in_environment gets the same values back.
std::map<std::string, std::string> settings_as_environment(const Settings& merged);

}  // namespace fp

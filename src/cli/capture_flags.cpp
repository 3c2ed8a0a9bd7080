#include "cli/capture_flags.h"

#include <algorithm>

namespace fp {

void declare_settings(Usage& usage, Settings& into, std::span<const std::string_view> only) {
  for (const SettingKey& key : setting_keys()) {
    if (!only.empty() && !std::ranges::contains(only, key.name)) continue;
    const std::string flag = text("--{}", key.name);
    const bool is_switch = key.type == SettingKey::Type::Switch;
    usage.parameters.push_back({
        .kind = is_switch ? Parameter::Kind::Flag : Parameter::Kind::Option,
        .names = flag,
        .value_name = std::string(key.value_name),
        .help = std::string(key.help),
        .repeats = key.type == SettingKey::Type::List,
        .read =
            [&into, &key, flag, is_switch](const std::string& word) {
              if (word.empty() && !is_switch) bad_input("{} needs a value", flag);
              auto setting = std::ranges::find(into, key.name, &Setting::key);
              if (setting == into.end()) {
                setting = into.insert(into.end(), {std::string(key.name), {}, flag});
              }
              setting->values.push_back(is_switch ? "true" : word);
            },
    });
  }
}

}  // namespace fp

#include "format/setting_keys.h"

#include <algorithm>
#include <limits>

#include "base/error.h"
#include "format/setting_values.h"

namespace fp {
namespace {

using Type = SettingKey::Type;

constexpr uint32_t kLongestWatchdog = 3600;
constexpr std::string_view kVariablePrefix = "FRAMEPROOF_";

// Kinds and hashes hold no commas or blanks, so "a, b" is two of them wherever it is typed.
std::vector<std::string> words_of(const Setting& setting) {
  std::vector<std::string> words;
  for (std::string value : setting.values) {
    std::erase(value, ' ');
    for (const std::string& word : split_list(value)) words.push_back(lower_case(word));
  }
  return words;
}

void apply_kinds(const Setting& setting, CaptureSettings& into) {
  into.filter.kinds = words_of(setting);
  for (const std::string& kind : into.filter.kinds) {
    if (kind != "target" && kind != "output" && kind != "transfer" && kind != "input" &&
        kind != "present") {
      bad_input("{} must be target, output, transfer, input or present, not '{}'", setting.source,
                kind);
    }
  }
}

std::vector<std::string> hashes_of(const Setting& setting) {
  constexpr size_t kHashDigits = 32;
  std::vector<std::string> hashes = words_of(setting);
  for (const std::string& hash : hashes) {
    if (hash.size() > kHashDigits || hash.find_first_not_of("0123456789abcdef") != hash.npos) {
      bad_input("{} must be the start of a shader's hash, in hexadecimal digits, not '{}'",
                setting.source, hash);
    }
  }
  return hashes;
}

constexpr SettingKey kKeys[] = {
    {"api", Type::Value, "API", "The API to capture, where the program uses both: d3d12 or vulkan",
     [](const Setting& s, CaptureSettings& into) { into.api = read_api(s.source, s.values[0]); }},
    {"frame", Type::Value, "N", "Capture frame N, which ends at the Nth Present",
     [](const Setting& s, CaptureSettings& into) {
       into.frame = read_count(s.source, s.values[0], 1, std::numeric_limits<int32_t>::max());
     }},
    {"frames", Type::Value, "K", "Capture K frames in a row (1; at most 64)",
     [](const Setting& s, CaptureSettings& into) {
       into.frames = read_count(s.source, s.values[0], 1, kMostFrames);
     }},
    {"whole-run", Type::Switch, "", "Capture everything from the program's start to its end",
     [](const Setting& s, CaptureSettings& into) {
       into.whole_run = read_switch(s.source, s.values[0]);
     }},
    {"quit", Type::Switch, "", "End the program once the capture is made",
     [](const Setting& s, CaptureSettings& into) {
       into.quit = read_switch(s.source, s.values[0]);
     }},
    {"budget", Type::Value, "SIZE",
     "The most memory for copies from the GPU (3GiB, or less if memory is short)",
     [](const Setting& s, CaptureSettings& into) {
       into.budget = read_size(s.source, s.values[0]);
       into.budget_is_given = true;
     }},
    {"output-limit", Type::Value, "SIZE", "Leave out any single output larger than this (64MiB)",
     [](const Setting& s, CaptureSettings& into) {
       into.output_limit = read_size(s.source, s.values[0]);
       into.output_limit_is_given = true;
     }},
    {"capture-limit", Type::Value, "SIZE", "End a capture once it has copied this much (64GiB)",
     [](const Setting& s, CaptureSettings& into) {
       into.capture_limit = read_size(s.source, s.values[0]);
     }},
    {"sift-limit", Type::Value, "SIZE",
     "Let the GPU search this much in a submission for what each call changed (8GiB)",
     [](const Setting& s, CaptureSettings& into) {
       into.sift_limit = read_size(s.source, s.values[0]);
     }},
    {"kind", Type::List, "KIND",
     "Keep only checkpoints of this kind: target, output, transfer, input or present", apply_kinds},
    {"marker", Type::List, "TEXT", "Keep only checkpoints inside a marker whose name holds TEXT",
     [](const Setting& s, CaptureSettings& into) { into.filter.markers = s.values; }},
    {"resource", Type::List, "TEXT", "Keep only checkpoints of a resource whose name holds TEXT",
     [](const Setting& s, CaptureSettings& into) { into.filter.resources = s.values; }},
    {"shader", Type::List, "HASH", "Keep only what a shader whose hash starts with HASH wrote",
     [](const Setting& s, CaptureSettings& into) { into.filter.shaders = hashes_of(s); }},
    {"before", Type::List, "HASH",
     "Keep the inputs of each dispatch of this compute shader instead",
     [](const Setting& s, CaptureSettings& into) {
       into.snapshots.shaders = hashes_of(s);
       if (into.snapshots.shaders.empty())
         bad_input("{} needs the start of a shader's hash", s.source);
     }},
    {"limit", Type::Value, "N", "With --before: keep N snapshots (8; at most 64)",
     [](const Setting& s, CaptureSettings& into) {
       into.snapshots.limit = read_count(s.source, s.values[0], 1, kMostSnapshots);
     }},
    {"keep-last", Type::Switch, "", "With --before: keep the latest snapshots, not the first",
     [](const Setting& s, CaptureSettings& into) {
       into.snapshots.keep_last = read_switch(s.source, s.values[0]);
     }},
    {"image-limit", Type::Value, "SIZE", "With --before: the most for one image or buffer (16MiB)",
     [](const Setting& s, CaptureSettings& into) {
       into.snapshots.image_limit = read_size(s.source, s.values[0]);
     }},
    {"run-limit", Type::Value, "SIZE", "With --before: the most for all snapshots (64MiB)",
     [](const Setting& s, CaptureSettings& into) {
       into.snapshots.run_limit = read_size(s.source, s.values[0]);
     }},
    {"breadcrumbs", Type::Switch, "",
     "Mark the GPU's progress, and report where it hangs or is lost",
     [](const Setting& s, CaptureSettings& into) {
       into.breadcrumbs = read_switch(s.source, s.values[0]);
     }},
    {"debug-layer", Type::Switch, "",
     "Switch the runtime's debug layer on; `check` shows its messages",
     [](const Setting& s, CaptureSettings& into) {
       into.debug_layer = read_switch(s.source, s.values[0]);
     }},
    {"watchdog", Type::Value, "SECONDS",
     "With --breadcrumbs: so long with no progress is a hang (10)",
     [](const Setting& s, CaptureSettings& into) {
       into.watchdog = read_count(s.source, s.values[0], 1, kLongestWatchdog);
     }},
    {"rules", Type::Path, "FILE",
     "Change the program by the rules in FILE, which is read again when it changes",
     [](const Setting& s, CaptureSettings& into) { into.rules = s.values[0]; }},
    {"profile", Type::Path, "OUT", "Time the program's draws and dispatches by shader, for `time`",
     [](const Setting& s, CaptureSettings& into) { into.profile = s.values[0]; }},
    {"runtime", Type::Path, "PATH",
     "Use the d3d12.dll and dxgi.dll in this folder, or the Vulkan driver of this manifest",
     [](const Setting& s, CaptureSettings& into) { into.runtime = s.values[0]; }},
    {"key", Type::Value, "KEY", "The key that triggers a capture (F12), or none",
     [](const Setting& s, CaptureSettings& into) {
       read_key(s.source, s.values[0]);
       into.key = s.values[0];
     }},
    {"folder", Type::Path, "DIR", "Where spools go, and captures that were given no name",
     [](const Setting& s, CaptureSettings& into) { into.folder = s.values[0]; }},
};

const Setting* find_setting(const Settings& settings, std::string_view key) {
  const auto found = std::ranges::find(settings, key, &Setting::key);
  return found == settings.end() ? nullptr : &*found;
}

bool overrules(const Setting& higher, const Setting& lower) {
  const auto counts_frames = [](const Setting& s) { return s.key == "frame" || s.key == "frames"; };
  if (higher.key == lower.key) return true;
  if (counts_frames(higher)) return lower.key == "whole-run";
  return higher.key == "whole-run" && counts_frames(lower) &&
         read_switch(higher.source, higher.values[0]);
}

}  // namespace

std::span<const SettingKey> setting_keys() { return kKeys; }

NearestKey nearest_setting_key(std::string_view name) {
  constexpr size_t kLongestCompared = 64;
  std::string plain = lower_case(name.substr(0, kLongestCompared));
  std::ranges::replace(plain, '_', '-');
  NearestKey nearest;
  for (const SettingKey& key : kKeys) {
    const size_t distance = edit_distance(plain, key.name);
    if (!nearest.key || distance < nearest.distance) nearest = {&key, distance};
  }
  return nearest;
}

std::string setting_variable(std::string_view key) {
  std::string name = std::string(kVariablePrefix) + upper_case(key);
  std::ranges::replace(name, '-', '_');
  return name;
}

Settings settings_in_environment(const std::map<std::string, std::string>& environment) {
  Settings settings;
  for (const auto& [name, value] : environment) {
    if (!upper_case(name).starts_with(kVariablePrefix) || value.empty()) continue;
    const auto [key, distance] = nearest_setting_key(name.substr(kVariablePrefix.size()));
    if (distance == 0) {
      settings.emplace_back(std::string(key->name),
                            key->type == Type::List ? split_list(value) : std::vector{value}, name);
    } else if (distance <= key->name.size() / 3) {
      bad_input("the variable {} is not a setting; did you mean {}?", name,
                setting_variable(key->name));
    }
  }
  return settings;
}

Settings merge_settings(std::span<const Settings> layers) {
  Settings merged;
  for (const Settings& layer : layers) {
    for (const Setting& higher : layer) {
      std::erase_if(merged, [&](const Setting& lower) { return overrules(higher, lower); });
    }
    merged.insert(merged.end(), layer.begin(), layer.end());
  }
  return merged;
}

CaptureSettings resolve_settings(const Settings& merged) {
  CaptureSettings resolved;
  for (const Setting& setting : merged) {
    nearest_setting_key(setting.key).key->apply(setting, resolved);
  }
  for (const std::string_view key : {"frame", "frames"}) {
    const Setting* const counted = find_setting(merged, key);
    if (counted && resolved.whole_run) {
      bad_input("{} and {} contradict each other; give only one of them", counted->source,
                find_setting(merged, "whole-run")->source);
    }
  }
  const bool snapshots = !resolved.snapshots.shaders.empty();
  for (const std::string_view key : {"limit", "keep-last", "image-limit", "run-limit"}) {
    if (const Setting* const given = find_setting(merged, key); given && !snapshots) {
      bad_input("{} is for snapshots; name their shader with --before", given->source);
    }
  }
  for (const std::string_view key : {"kind", "marker", "resource", "shader"}) {
    if (const Setting* const given = find_setting(merged, key); given && snapshots) {
      bad_input("{} does not apply to the snapshots of --before", given->source);
    }
  }
  if (const Setting* const given = find_setting(merged, "watchdog");
      given && !resolved.breadcrumbs) {
    bad_input("{} needs --breadcrumbs", given->source);
  }
  if (!resolved.profile.empty() && (resolved.whole_run || snapshots)) {
    bad_input("{} times no work that is captured, so it cannot be used with {}",
              find_setting(merged, "profile")->source,
              find_setting(merged, snapshots ? "before" : "whole-run")->source);
  }
  return resolved;
}

std::map<std::string, std::string> settings_as_environment(const Settings& merged) {
  std::map<std::string, std::string> variables;
  // An empty variable hides one that is inherited, and that a flag overruled.
  for (const SettingKey& key : kKeys) {
    std::string& value = variables[setting_variable(key.name)];
    if (const Setting* const setting = find_setting(merged, key.name)) {
      value = key.type == Type::List ? join_list(setting->values) : setting->values[0];
    }
  }
  return variables;
}

}  // namespace fp

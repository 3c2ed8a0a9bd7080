#include "rules/rule_parser.h"

#include <algorithm>
#include <ranges>

#include "format/setting_values.h"
#include "rules/rule_values.h"

namespace fp::edit {
namespace {

constexpr size_t kLongestLine = 16384;
constexpr size_t kMostRules = 4096;
constexpr size_t kHashDigits = 32;

constexpr std::array kStages{Stage::Vertex, Stage::Hull,    Stage::Domain,        Stage::Geometry,
                             Stage::Pixel,  Stage::Compute, Stage::Amplification, Stage::Mesh};

// Takes `word` and `key=value` off a line.
class Scanner {
 public:
  explicit Scanner(std::string_view line) : rest_(line) {}

  bool done() {
    rest_ = trimmed(rest_);
    return rest_.empty() || rest_.starts_with('#');
  }

  const char* position() const { return rest_.data(); }

  std::string key() {
    std::string word = lower_case(take(rest_.find_first_of(" \t=", 1)));
    std::ranges::replace(word, '-', '_');
    return word == "color" ? "colour" : word;
  }

  std::string value(std::string_view key) {
    rest_ = trimmed(rest_);
    if (!rest_.starts_with('=')) bad_input("'{0}' needs a value, as {0}=...", key);
    rest_ = trimmed(rest_.substr(1));
    std::string_view found;
    if (rest_.starts_with('"') || rest_.starts_with('\'')) {
      const size_t end = rest_.find(rest_[0], 1);
      if (end == std::string_view::npos) bad_input("the quote after {}= is not closed", key);
      found = take(end + 1).substr(1, end - 1);
    } else {
      // A list may have blanks after its commas.
      size_t end = rest_.find_first_of(kBlanks);
      while (end != std::string_view::npos && rest_[end - 1] == ',') {
        end = rest_.find_first_of(kBlanks, rest_.find_first_not_of(kBlanks, end));
      }
      found = take(end);
    }
    if (found.empty()) bad_input("{}= has no value", key);
    return std::string(found);
  }

 private:
  std::string_view take(size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view rest_;
};

template <class T>
T choose(std::string_view key, std::string_view value,
         std::initializer_list<std::pair<std::string_view, T>> choices) {
  std::string names;
  for (const auto& [name, choice] : choices) {
    if (name == lower_case(value)) return choice;
    names += text("{}{}", names.empty() ? "" : ", ", name);
  }
  bad_input("{} must be one of {}, not '{}'", key, names, value);
}

std::optional<Stage> stage_named(std::string_view name) {
  const auto* found = std::ranges::find(kStages, name, stage_name);
  return found == kStages.end() ? std::nullopt : std::optional(*found);
}

// Each of these is false for a key that is not one of its own.
bool read_selector(Selector& into, const std::string& key, const std::string& value) {
  if (key == "event") {
    into.events = intervals(key, value);
  } else if (key == "pass") {
    into.passes = intervals(key, value);
  } else if (key == "pipeline") {
    into.pipelines = intervals(key, value);
  } else if (key == "marker") {
    into.marker = lower_case(value);
  } else if (const std::optional<Stage> stage = stage_named(key)) {
    for (std::string digits : items_of(value)) {
      if (digits.starts_with("0x")) digits.erase(0, 2);
      if (digits.empty() || digits.size() > kHashDigits ||
          digits.find_first_not_of("0123456789abcdef") != std::string::npos) {
        bad_input("{} takes the first hexadecimal digits of a hash, not '{}'", key, digits);
      }
      into.shaders[*stage].push_back(digits);
    }
  } else {
    return false;
  }
  return true;
}

bool read_replacement(Replacement& into, const std::string& key, const std::string& value) {
  if (key == "file") {
    into.file = value;
  } else if (key == "entry") {
    into.entry = value;
  } else if (key == "threads") {
    into.threads = thread_window(value);
  } else if (key == "stage") {
    into.stage = stage_named(lower_case(value));
    if (!into.stage) bad_input("stage must be one of vs, hs, ds, gs, ps, cs, as, ms");
  } else {
    return false;
  }
  return true;
}

bool read_constant(Constant& into, const std::string& key, const std::string& value) {
  if (key == "name") {
    into.name = value;
  } else if (key == "value") {
    into.values = numbers(key, value);
  } else if (key == "register") {
    if (!lower_case(value).starts_with('b') || !reads_as(value.substr(1), into.slot)) {
      bad_input("register takes that of a constant buffer, as b0, not '{}'", value);
    }
  } else if (key == "space") {
    into.space = read_count(key, value, 0, UINT32_MAX);
  } else if (key == "offset") {
    into.offset = read_count(key, value, 0, UINT16_MAX);
    if (into.offset % sizeof(uint32_t) != 0) bad_input("offset is in bytes, and a multiple of 4");
  } else if (key == "type") {
    into.type =
        choose<const char*>(key, value, {{"float", "float"}, {"int", "int"}, {"uint", "uint"}});
  } else {
    return false;
  }
  return true;
}

bool read_state(FixedState& into, const std::string& key, const std::string& value) {
  if (key == "cull") {
    into.cull = choose<Cull>(key, value,
                             {{"none", Cull::None}, {"front", Cull::Front}, {"back", Cull::Back}});
  } else if (key == "fill") {
    into.wireframe = choose<bool>(key, value, {{"solid", false}, {"wireframe", true}});
  } else if (key == "depth_func") {
    into.depth_func = choose<DepthFunc>(key, value,
                                        {{"never", DepthFunc::Never},
                                         {"less", DepthFunc::Less},
                                         {"equal", DepthFunc::Equal},
                                         {"less_equal", DepthFunc::LessEqual},
                                         {"greater", DepthFunc::Greater},
                                         {"not_equal", DepthFunc::NotEqual},
                                         {"greater_equal", DepthFunc::GreaterEqual},
                                         {"always", DepthFunc::Always}});
  } else if (key == "blend") {
    into.blend = choose<Blend>(key, value,
                               {{"off", Blend::Off},
                                {"alpha", Blend::Alpha},
                                {"premultiplied", Blend::Premultiplied},
                                {"add", Blend::Add}});
  } else if (key == "write_mask") {
    into.write_mask = write_mask(value);
  } else if (key == "depth_test") {
    into.depth_test = read_switch(key, value);
  } else if (key == "depth_write") {
    into.depth_write = read_switch(key, value);
  } else if (key == "depth_clip") {
    into.depth_clip = read_switch(key, value);
  } else if (key == "stencil_test") {
    into.stencil_test = read_switch(key, value);
  } else {
    return false;
  }
  return true;
}

bool read_setting(Rule& rule, const std::string& key, const std::string& value) {
  switch (rule.verb) {
    case Verb::Replace: return read_replacement(rule.replacement, key, value);
    case Verb::Set: return read_constant(rule.constant, key, value);
    case Verb::State: return read_state(rule.state, key, value);
    case Verb::Solid: return key == "colour" && (rule.colour = colour(value), true);
    case Verb::Skip: break;
  }
  return false;
}

std::string_view settings_of(Verb verb) {
  switch (verb) {
    case Verb::Replace: return "file, entry, stage, threads";
    case Verb::Set: return "name, value, register, space, offset, type";
    case Verb::State:
      return "cull, fill, blend, write_mask, depth_test, depth_write, depth_func, depth_clip, "
             "stencil_test";
    case Verb::Solid: return "colour";
    case Verb::Skip: break;
  }
  return "no settings";
}

void require_settings(Verb verb, const std::vector<std::string>& keys) {
  const auto has = [&](std::string_view key) { return std::ranges::contains(keys, key); };
  if (verb == Verb::Replace && !has("file")) bad_input("it needs file=, with HLSL or bytecode");
  if (verb == Verb::State && keys.empty()) bad_input("it needs one of {}", settings_of(verb));
  if (verb != Verb::Set) return;
  if (!has("value")) bad_input("it needs value=");
  if (has("name") ? keys.size() > 2 : !has("register") || !has("type")) {
    bad_input("it needs either name=, or register= and type= with any space= and offset=");
  }
}

void read_words(Scanner& line, Rule& rule) {
  constexpr std::string_view kSelectors = "event, pass, marker, pipeline, a stage such as ps, all";
  rule.verb = choose<Verb>("the first word", line.key(),
                           {{"skip", Verb::Skip},
                            {"replace", Verb::Replace},
                            {"set", Verb::Set},
                            {"state", Verb::State},
                            {"solid", Verb::Solid}});
  std::vector<std::string> selectors, settings;
  while (!line.done()) {
    const std::string key = line.key();
    if (std::ranges::contains(selectors, key) || std::ranges::contains(settings, key)) {
      bad_input("{} is given twice", key);
    }
    const std::string value = key == "all" ? "" : line.value(key);
    if (key == "all" || read_selector(rule.selector, key, value)) {
      selectors.push_back(key);
    } else if (read_setting(rule, key, value)) {
      settings.push_back(key);
    } else {
      bad_input("'{}' is unknown: the rule takes {}, and the selectors {}", key,
                settings_of(rule.verb), kSelectors);
    }
  }
  if (selectors.empty()) bad_input("it needs one of the selectors {}", kSelectors);
  require_settings(rule.verb, settings);
}

}  // namespace

std::optional<Rule> parse_rule(std::string_view line, const std::string& origin) {
  if (line.size() > kLongestLine)
    bad_input("{}: a rule has at most {} bytes", origin, kLongestLine);
  line = trimmed(line);
  Scanner scanner(line);
  if (scanner.done()) return std::nullopt;
  Rule rule{std::string(line), origin};
  if (line.contains('\0')) rule.refuse("it holds a zero byte, so it is not text");
  try {
    read_words(scanner, rule);
  } catch (const Error& error) {
    rule.refuse(error.what());
  }
  rule.text = trimmed(line.substr(0, scanner.position() - line.data()));
  return rule;
}

std::vector<Rule> parse_rules(std::string_view bytes, const std::string& name) {
  if (bytes.size() > kLargestRulesText) bad_input("{} is larger than 1 MiB", name);
  const std::string all = decoded_text(bytes);
  std::vector<Rule> rules;
  for (const auto [index, line] : std::views::enumerate(lines_of(all))) {
    if (auto rule = parse_rule(line, text("{}:{}", name, index + 1)))
      rules.push_back(std::move(*rule));
    if (rules.size() > kMostRules) bad_input("{} has more than {} rules", name, kMostRules);
  }
  return rules;
}

}  // namespace fp::edit

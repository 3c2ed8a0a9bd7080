#include "live/rule_set.h"

#include <ranges>

#include "rules/rule_files.h"
#include "rules/rule_parser.h"

namespace fp::live {
namespace {

using edit::Verb;

void require_no_capture(const edit::Rule& rule) {
  const edit::Selector& selector = rule.selector;
  const char* const numbered = !selector.events.empty()      ? "event"
                               : !selector.passes.empty()    ? "pass"
                               : !selector.pipelines.empty() ? "pipeline"
                                                             : nullptr;
  if (numbered) {
    rule.refuse(
        text("{}= takes the numbers of a capture, which a running program lacks; select by a "
             "shader's hash, by marker= or with all",
             numbered));
  }
  if (rule.verb == Verb::Set)
    rule.refuse("set works only in a replay; in a running program, replace the shader");
}

bool hash_starts_with(Hash hash, std::string_view digits) {
  constexpr size_t kWordDigits = 16;
  for (size_t i = 0; i < digits.size(); ++i) {
    const uint64_t word = i < kWordDigits ? hash.high : hash.low;
    if (digits[i] != "0123456789abcdef"[word << (4 * (i % kWordDigits)) >> 60]) return false;
  }
  return true;
}

}  // namespace

RuleSet::RuleSet(const std::filesystem::path& file, WatchedFiles& files) {
  for (edit::Rule& rule :
       edit::parse_rules(files.read(file, edit::kLargestRulesText), file.filename().string())) {
    require_no_capture(rule);
    rule.folder = file.parent_path();
    Entry& entry = entries_.emplace_back(std::move(rule));
    if (entry.rule.verb != Verb::Replace) continue;
    try {
      entry.shader = files.read(edit::shader_path(entry.rule), edit::kLargestShader);
    } catch (const Error& error) {
      entry.rule.refuse(error.what());
    }
  }
}

std::vector<std::string> RuleSet::texts() const {
  std::vector<std::string> all;
  all.reserve(entries_.size());
  for (const Entry& each : entries_) all.push_back(each.rule.text);
  return all;
}

bool RuleSet::has_shader(const edit::Rule& rule, Stage stage, const std::optional<Hash>& hash) {
  if (!hash) return false;
  return std::ranges::any_of(rule.selector.shaders.at(stage), [&](const std::string& digits) {
    if (!hash_starts_with(*hash, digits)) return false;
    const Hash first = matched_.try_emplace({stage, digits}, *hash).first->second;
    if (first != *hash) {
      rule.refuse(text("both {} and {} start with {}; give more digits", to_hex(first),
                       to_hex(*hash), digits));
    }
    return true;
  });
}

std::vector<uint32_t> RuleSet::select(const LiveCall& call) {
  std::vector<uint32_t> skipping, changing;
  for (uint32_t index = 0; index < entries_.size(); ++index) {
    const edit::Rule& rule = entries_[index].rule;
    const edit::Selector& selector = rule.selector;
    const auto has_stage = [&](Stage stage) {
      return has_shader(rule, stage, call.shaders[std::to_underlying(stage)]);
    };
    if ((call.draws || (rule.verb != Verb::State && rule.verb != Verb::Solid)) &&
        std::ranges::all_of(selector.shaders | std::views::keys, has_stage) &&
        (selector.marker.empty() || call.markers.any_contains(selector.marker))) {
      (rule.verb == Verb::Skip ? skipping : changing).push_back(index);
    }
  }
  return skipping.empty() ? changing : skipping;
}

}  // namespace fp::live

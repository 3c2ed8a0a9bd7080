#include "engine/known_differences.h"

#include <ranges>

#include "base/files.h"
#include "base/read_value.h"
#include "format/setting_values.h"

namespace fp {
namespace {

constexpr size_t kLargestList = kMiB;
constexpr std::string_view kBlanks = " \t";

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  std::string result;
  size_t done = 0;
  for (size_t at = 0; (at = text.find(from, done)) != std::string::npos; done = at + from.size())
    result.append(text, done, at - done).append(to);
  text = result.append(text, done);
}

// A star stands for any run of characters.
bool matches(std::string_view pattern, std::string_view text) {
  size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == text;
  if (!text.starts_with(pattern.substr(0, star))) return false;
  for (text.remove_prefix(star);;) {
    pattern.remove_prefix(star + 1);
    star = pattern.find('*');
    if (star == std::string_view::npos) return text.ends_with(pattern);
    const size_t at = text.find(pattern.substr(0, star));
    if (at == std::string_view::npos) return false;
    text.remove_prefix(at + star);
  }
}

struct Line {
  std::vector<std::string> words;
  std::string comment;
};

Line split_line(std::string_view rest) {
  Line line;
  while (!(rest = trimmed(rest)).empty() && rest[0] != '#') {
    std::string word;
    bool quoted = false;
    for (; !rest.empty() && (quoted || !kBlanks.contains(rest[0])); rest.remove_prefix(1)) {
      if (rest[0] == '"') {
        quoted = !quoted;
      } else {
        word += rest[0];
      }
    }
    if (quoted) bad_input("a quotation mark is not closed");
    const bool joins =
        !line.words.empty() && (word.starts_with('=') || line.words.back().ends_with('='));
    (joins ? line.words.back() : line.words.emplace_back()) += word;
  }
  if (!rest.empty()) line.comment = trimmed(rest.substr(1));
  return line;
}

FileOutcome expected_from(const std::string& word) {
  for (const FileOutcome each :
       {FileOutcome::Differs, FileOutcome::Incomplete, FileOutcome::Failed, FileOutcome::Timeout}) {
    if (outcome_name(each) == word) return each;
  }
  bad_input("expect= takes differs, incomplete, failed or timeout, but got '{}'", word);
}

KnownDifference entry_from(const Line& line) {
  KnownDifference entry{.pattern = lower_case(line.words[0]), .reason = line.comment};
  std::ranges::replace(entry.pattern, '\\', '/');
  entry.pattern = std::filesystem::path(entry.pattern).lexically_normal().generic_string();
  std::set<std::string> keys;
  for (const std::string& word : std::span(line.words).subspan(1)) {
    const size_t equals = std::min(word.find('='), word.size());
    const std::string key = lower_case(word.substr(0, equals));
    const std::string value = lower_case(word.substr(std::min(equals + 1, word.size())));
    if (!keys.insert(key).second) bad_input("{}= is given twice; use a line for each", key);
    if (key == "event") {
      read_value("event=", value, entry.event);
    } else if (key == "checkpoint") {
      read_value("checkpoint=", value, entry.checkpoint);
    } else if (key == "resource" && !value.empty()) {
      entry.resource = value;
    } else if (key == "expect") {
      entry.expected = expected_from(value);
    } else {
      bad_input(
          "'{}' is not event=N, checkpoint=N, resource=NAME or expect=OUTCOME. Put a name with "
          "spaces in double quotes, and # before a comment",
          word);
    }
  }
  if (entry.expected != FileOutcome::Differs && keys.size() > 1)
    bad_input("expect={} is about a whole file, so it takes no other key",
              outcome_name(entry.expected));
  return entry;
}

}  // namespace

std::string_view outcome_name(FileOutcome outcome) {
  constexpr std::array kNames{"passed",   "known",  "differs", "incomplete",
                              "bad_file", "failed", "timeout"};
  return kNames.at(std::to_underlying(outcome));
}

bool KnownDifference::names(const std::filesystem::path& file) const {
  const std::string path =
      lower_case(std::filesystem::absolute(file).lexically_normal().generic_string());
  return matches(pattern, path) || matches("*/" + pattern, path);
}

bool KnownDifference::covers(uint64_t id, const CheckpointVerdict& difference) const {
  return expected == FileOutcome::Differs && checkpoint.value_or(id) == id &&
         (!event || std::cmp_equal(*event, difference.event)) &&
         (!resource || *resource == std::to_string(difference.resource) ||
          *resource == lower_case(difference.resource_name));
}

std::vector<KnownDifference> read_known_differences(const std::filesystem::path& path) {
  std::string all = decoded_text(read_file(path, kLargestList));
  if (all.contains('\0')) bad_input("{} is not UTF-8 text; save it as that", path.string());
  // Editors put in no-break spaces and curly quotes.
  replace_all(all, "\u00a0", " ");
  for (const char* quote : {"\u201c", "\u201d"}) replace_all(all, quote, "\"");
  std::vector<KnownDifference> entries;
  for (const auto [index, words] : std::views::enumerate(lines_of(all))) {
    try {
      if (const Line line = split_line(words); !line.words.empty())
        entries.emplace_back(entry_from(line)).line = index + 1;
    } catch (const Error& error) {
      bad_input("{}, line {}: {}", path.string(), index + 1, error.what());
    }
  }
  return entries;
}

}  // namespace fp

// The routes that allow, watch and stop the runtime, and the one that edits a frame.
#include "base/files.h"
#include "server/question.h"

namespace fp {
namespace {

constexpr int kDeepestEdit = 4;

ViewReply tell_status(Question& question) { return json_reply(question.bench.status()); }

ViewReply allow_runtime(Question& question) {
  question.bench.allow(question.number("file"));
  return tell_status(question);
}

ViewReply stop_runtime(Question& question) {
  question.bench.stop();
  return tell_status(question);
}

// Names come from a capture, and must stay one value of the rule.
std::string rule_word(const std::string& key, const std::string& value) {
  const auto is_plain = [](unsigned char letter) { return std::islower(letter) || letter == '_'; };
  if (key.empty() || !std::ranges::all_of(key, is_plain))
    bad_input("'{}' is no key of a rule", key);
  const char quote = value.contains('"') ? '\'' : '"';
  if (value.contains(quote) || value.find_first_of("\r\n") != std::string::npos)
    bad_input("the value of {} cannot stand in a rule", key);
  return value.find_first_of(" \t#'\"") == std::string::npos
             ? text(" {}={}", key, value)
             : text(" {0}={1}{2}{1}", key, quote, value);
}

// The page names no file: it sends a shader's text.
Rules rules_of(const std::string& body, const std::filesystem::path& folder) try {
  if (nests_deeper_than(kDeepestEdit, body))
    bad_input("an edit nests at most {} deep", kDeepestEdit);
  Rules rules;
  for (const Json& rule : Json::parse(body)) {
    const std::string verb = rule.at("verb");
    if (!std::ranges::contains(std::array{"skip", "replace", "set", "state", "solid"}, verb))
      bad_input("'{}' is no rule", verb);
    std::string& line = rules.lines.emplace_back(verb);
    for (const auto& [key, value] : rule.items()) {
      if (key == "file") bad_input("send the shader as hlsl, and name no file");
      if (key != "verb" && key != "hlsl") line += rule_word(key, value);
    }
    if (!rule.contains("hlsl")) continue;
    const std::filesystem::path shader = folder / text("shader-{}.hlsl", rules.lines.size());
    write_unflushed(shader, bytes_of_text(rule["hlsl"].get<std::string>()));
    line += rule_word("file", shader.string());
  }
  if (rules.lines.empty()) bad_input("the edit changes nothing");
  return rules;
} catch (const Json::exception&) {
  bad_input("an edit is a JSON array of rules, each an object of strings with a verb");
}

ViewReply edit_frame(Question& question) {
  const std::filesystem::path folder = question.bench.new_folder();
  const Rules rules = rules_of(question.request.body, folder);
  return json_reply({{"file", question.bench.add_edited(question.number("file"), rules, folder,
                                                        question.request)},
                     {"rules", rules.lines}});
}

}  // namespace

Routes runtime_routes() {
  return {{"GET /api/runtime", tell_status},
          {"POST /api/runtime", allow_runtime},
          {"POST /api/stop", stop_runtime},
          {"POST /api/edit", edit_frame}};
}

}  // namespace fp

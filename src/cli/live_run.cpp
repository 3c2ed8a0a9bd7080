#include "cli/live_run.h"

#include "base/disk.h"
#include "live/rule_set.h"
#include "report/output.h"
#include "report/time_json.h"
#include "rules/rule_files.h"
#include "store/frame_writer.h"

namespace fp {

LiveRun::LiveRun(const CaptureSettings& settings, const std::filesystem::path& program,
                 const std::optional<std::filesystem::path>& capture,
                 const std::filesystem::path& spool_folder)
    : settings_(settings), program_(program.filename().string()), messages_(spool_folder) {
  std::vector<std::filesystem::path> taken{program};
  if (!settings.rules.empty()) {
    live::WatchedFiles files;
    const live::RuleSet rules(settings.rules, files);
    taken.emplace_back(settings.rules);
    for (const live::RuleSet::Entry& each : rules.entries()) {
      if (each.rule.verb == edit::Verb::Replace) taken.push_back(edit::shader_path(each.rule));
    }
  }
  const auto require_free = [&](const std::filesystem::path& output, std::string_view flag) {
    if (std::ranges::any_of(taken, std::bind_front(is_same_file, output)))
      bad_input("this run needs {} for something else; give {} another name", output.string(),
                flag);
    taken.push_back(output);
  };
  if (capture) require_free(*capture, "-o");
  if (settings.profile.empty()) return;
  require_free(settings.profile, "--profile");
  check_writable(settings.profile);
}

void LiveRun::take(const std::string& process, const live::Message& message) {
  profile_.add(process, message);
  if (const auto* note = std::get_if<live::Note>(&message)) {
    print_note(note->text);
  } else if (const auto* in_force = std::get_if<live::RulesInForce>(&message)) {
    rules_[process] = in_force->rules;
  } else if (const auto* applied = std::get_if<live::RuleApplied>(&message)) {
    applied_.insert(applied->rule);
    print_note(text("{}: '{}' applies", applied->origin, applied->rule));
  } else {
    is_saved_ = false;
  }
}

void LiveRun::read_messages() {
  try {
    messages_.read(std::bind_front(&LiveRun::take, this));
  } catch (const std::exception& error) {
    const std::string why = text("a message of the program was lost: {}", error.what());
    profile_.add({}, live::NotTimed{why});
    if (failures_.insert(why).second) print_note(why);
  }
}

// What was there stays until there is something to put in its place.
bool LiveRun::save() {
  const TimeResult result = profile_.result(program_);
  is_saved_ = true;
  if (result.events.empty()) return false;
  try {
    write_json_file(settings_.profile, time_result_json(result));
    return true;
  } catch (const std::exception& error) {
    const std::string why = text("the profile could not be saved: {}", error.what());
    if (failures_.insert(why).second) print_note(why);
    return is_saved_ = false;
  }
}

void LiveRun::follow() {
  constexpr std::chrono::seconds kBetweenSaves{2};
  if (settings_.rules.empty() && settings_.profile.empty()) return;
  read_messages();
  const auto now = std::chrono::steady_clock::now();
  if (settings_.profile.empty() || is_saved_ || now < next_save_) return;
  next_save_ = now + kBetweenSaves;
  save();
}

bool LiveRun::finish() {
  if (settings_.rules.empty() && settings_.profile.empty()) return true;
  read_messages();
  if (!settings_.rules.empty() && rules_.empty())
    print_note(text("no rule was applied, since no work of {} was seen", program_));
  for (const std::vector<std::string>& rules : rules_ | std::views::values) {
    for (const std::string& rule : rules) {
      if (applied_.insert(rule).second) print_note(text("'{}' matched nothing", rule));
    }
  }
  if (settings_.profile.empty()) return true;
  const TimeResult result = profile_.result(program_);
  for (const std::string& problem : result.problems) print_note(problem);
  if (!save()) {
    print_note(text("{} was not {}", settings_.profile,
                    result.events.empty() ? "written, since no draw or dispatch was timed"
                                          : "brought up to date"));
    return false;
  }
  print_note(text("wrote {}: {}, {}", settings_.profile, count_text(result.runs, result.unit),
                  count_text(result.events.size(), "shader")));
  return true;
}

}  // namespace fp

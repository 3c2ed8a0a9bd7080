#include "report/verify_report.h"

#include <algorithm>

#include "base/characters.h"
#include "report/coverage_report.h"
#include "report/edit_report.h"
#include "report/output.h"
#include "report/ruling_report.h"

namespace fp {
namespace {

using NumberedVerdict = std::pair<const uint64_t, CheckpointVerdict>;

constexpr std::array kVerdicts{Verdict::Identical, Verdict::Differs, Verdict::OrderDependent,
                               Verdict::Unexplained, Verdict::Missing};

const SideNames kLiveAndReplay{"live", "replay"};

bool has_difference(const CheckpointVerdict& each) { return each.difference.count > 0; }

// A true difference comes before one that the order of threads explains.
const NumberedVerdict* first_differing(const Verification& result) {
  for (const Verdict wanted : {Verdict::Wrong, Verdict::Differs, Verdict::Undecided,
                               Verdict::Unexplained, Verdict::OrderDependent}) {
    for (const NumberedVerdict& entry : result.checkpoints) {
      if (entry.second.verdict == wanted) return &entry;
    }
  }
  return nullptr;
}

std::string verdict_resource_text(const CheckpointVerdict& each) {
  return each.resource_name.empty() ? text("resource {}", each.resource)
                                    : text("{} ({})", each.resource_name, each.resource);
}

std::string extent_of_difference(const CheckpointVerdict& each) {
  const Difference& found = each.difference;
  if (!each.in_texels) {
    return text("{} of {} bytes, from offset {} to {}", found.count, found.total,
                each.start + found.least[0], each.start + found.most[0]);
  }
  return text("{} of {} texels, within ({}, {}) to ({}, {})", found.count, found.total,
              found.least[0], found.least[1], found.most[0], found.most[1]);
}

std::string difference_text(const CheckpointVerdict& each) {
  if (each.verdict == Verdict::Identical && each.unchanged == true) return "as it was before";
  if (!has_difference(each)) return each.reason;
  return extent_of_difference(each) + (each.reason.empty() ? "" : "; " + each.reason) +
         (each.ruling ? "; " + ruling_text(*each.ruling, kLiveAndReplay) : "");
}

std::string first_place_text(const CheckpointVerdict& each) {
  const auto [x, y, z, sample] = each.difference.first;
  if (!each.in_texels) return text("offset {}", each.start + x);
  return text("({}, {})", x, y) + (each.start + z ? text(" of slice {}", each.start + z) : "") +
         (sample ? text(", sample {}", sample) : "");
}

Json verdict_json(const NumberedVerdict& entry) {
  const auto& [id, each] = entry;
  Json json{{"checkpoint", id},
            {"event", each.event},
            {"call", each.call},
            {"kind", each.kind},
            {"resource", each.resource},
            {"resource_name", each.resource_name},
            {"subresource", each.subresource},
            {"verdict", verdict_name(each.verdict)},
            {"unchanged", or_null(each.unchanged)}};
  if (each.edited) json["edited"] = true;
  if (!each.reason.empty()) json["reason"] = each.reason;
  if (each.ruling) json["judge"] = ruling_json(*each.ruling, kLiveAndReplay);
  if (!has_difference(each)) return json;
  const Difference& found = each.difference;
  json["unit"] = each.in_texels ? "texels" : "bytes";
  json["count"] = found.count;
  json["total"] = found.total;
  if (each.in_texels) {
    const auto [x, y, z, sample] = found.first;
    json["first"] = {{"x", x}, {"y", y}, {"z", each.start + z}, {"sample", sample}};
    json["box"] = {found.least[0], found.least[1], found.most[0], found.most[1]};
  } else {
    json["first"] = {{"offset", each.start + found.first[0]}};
    json["last"] = {{"offset", each.start + found.most[0]}};
  }
  json["captured"] = hex_text(found.captured);
  json["replayed"] = hex_text(found.replayed);
  return json;
}

std::vector<std::string> shortfalls(const Verification& result) {
  std::vector<std::string> lines = result.problems;
  if (result.gaps > 0) {
    lines.push_back(gaps_text(result.gaps));
  }
  std::ranges::move(uncompared_lines(result.coverage), std::back_inserter(lines));
  if (result.checkpoints.empty())
    lines.emplace_back("The capture has no checkpoint, so nothing was compared.");
  return lines;
}

}  // namespace

void print_checkpoints(const Verification& result, bool all) {
  const auto listed = [&](const NumberedVerdict& entry) {
    return all || entry.second.verdict != Verdict::Identical;
  };
  if (std::ranges::none_of(result.checkpoints, listed)) return;
  Table table({{"Checkpoint", Align::Right},
               {"Event", Align::Right},
               {"Call"},
               {"Kind"},
               {"Resource"},
               {"Verdict"},
               {"Detail"}});
  for (const NumberedVerdict& entry : result.checkpoints) {
    if (!listed(entry)) continue;
    const auto& [id, each] = entry;
    table.add({text("{}", id), text("{}", each.event), each.call, each.kind,
               verdict_resource_text(each), std::string(verdict_name(each.verdict)),
               difference_text(each)});
  }
  table.print();
}

void print_verification(const std::string& file, const Verification& result) {
  if (const NumberedVerdict* first = first_differing(result)) {
    const CheckpointVerdict& each = first->second;
    print_line(escaped(text("First difference: event {} ({}) in {}, {}.", each.event, each.call,
                            verdict_resource_text(each), difference_text(each))));
    if (each.verdict == Verdict::Wrong) {
      for (const std::string& line : wrong_value_sentences(*each.ruling->worst, kLiveAndReplay))
        print_line(line);
    } else {
      print_line(text("At {} the capture has {} and the replay {}.", first_place_text(each),
                      hex_text(each.difference.captured), hex_text(each.difference.replayed)));
    }
  }
  for (const std::string& line : shortfalls(result)) print_line(escaped(line));
  for (const std::string& line : coverage_notes(result.coverage, result.unchanged()))
    print_line(line);
  print_line(runs_text(result.captured_on, result.replayed_on));
  print_line(text("{}: {}", escaped(file), counts_text(result)));
}

std::string counts_text(const Verification& result) {
  const uint64_t unexplained = result.count(Verdict::Unexplained);
  return text("{} identical, {} differ, {} order-dependent, {} missing{}{}",
              result.count(Verdict::Identical), result.count(Verdict::Differs),
              result.count(Verdict::OrderDependent), result.count(Verdict::Missing),
              unexplained > 0 ? text(", {} unexplained", unexplained) : "",
              result.is_judged
                  ? text("; {} allowed, {} wrong, {} undecided", result.count(Verdict::Allowed),
                         result.count(Verdict::Wrong), result.count(Verdict::Undecided))
                  : "");
}

std::vector<std::string> findings_text(const Verification& result, bool strict, size_t most) {
  std::vector<std::string> lines;
  size_t found = 0;
  for (const auto& [id, each] : result.checkpoints) {
    if (each.verdict == Verdict::Identical || each.verdict == Verdict::Allowed ||
        (each.verdict == Verdict::OrderDependent && !strict))
      continue;
    if (++found > most) continue;
    lines.push_back(text("checkpoint {}, event {} ({}) in {}, {}: {}", id, each.event, each.call,
                         verdict_resource_text(each), verdict_name(each.verdict),
                         difference_text(each)));
    if (each.verdict == Verdict::Wrong)
      std::ranges::move(wrong_value_sentences(*each.ruling->worst, kLiveAndReplay),
                        std::back_inserter(lines));
  }
  if (found > most) lines.push_back(text("and {} more", found - most));
  for (std::string& line : shortfalls(result)) lines.push_back(std::move(line));
  return lines;
}

Json verification_json(const std::string& file, const Verification& result, ExitCode code) {
  Json json{{"file", file},
            {"capture", result.capture},
            {"exit_code", static_cast<int>(code)},
            {"captured_on", ran_on_json(result.captured_on)},
            {"replayed_on", ran_on_json(result.replayed_on)}};
  for (const Verdict verdict : kVerdicts) {
    json[std::string(verdict_name(verdict))] = result.count(verdict);
  }
  for (const Verdict verdict : {Verdict::Allowed, Verdict::Wrong, Verdict::Undecided}) {
    if (result.is_judged) json[std::string(verdict_name(verdict))] = result.count(verdict);
  }
  json["gaps"] = result.gaps;
  json["problems"] = result.problems;
  json["unchanged"] = result.unchanged();
  add_coverage_json(result.coverage, json);
  const NumberedVerdict* first = first_differing(result);
  json["first_difference"] = first ? verdict_json(*first) : Json();
  Json& checkpoints = json["checkpoints"] = Json::array();
  for (const NumberedVerdict& entry : result.checkpoints)
    checkpoints.push_back(verdict_json(entry));
  if (!result.edits.rules.empty()) add_edits_json(result.edits, json);
  return json;
}

}  // namespace fp

#include "cli/verify_report.h"
#include "cli/coverage_report.h"
#include "cli/optional_json.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace fp {
namespace {

using NumberedVerdict = std::pair<const uint64_t, CheckpointVerdict>;

constexpr std::array kVerdicts{Verdict::Identical, Verdict::Differs, Verdict::OrderDependent,
                               Verdict::Unexplained, Verdict::Missing};

bool has_difference(const CheckpointVerdict& each) { return each.difference.count > 0; }

// A true difference comes before one that the order of threads explains.
const NumberedVerdict* first_differing(const Verification& result) {
  for (const Verdict wanted : {Verdict::Differs, Verdict::Unexplained, Verdict::OrderDependent}) {
    for (const NumberedVerdict& entry : result.checkpoints) {
      if (entry.second.verdict == wanted) return &entry;
    }
  }
  return nullptr;
}

std::string hex(ByteView bytes) {
  std::string digits;
  for (const uint8_t byte : bytes) digits += text("{:02x}", byte);
  return digits;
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
  return extent_of_difference(each) + (each.reason.empty() ? "" : "; " + each.reason);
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
  json["captured"] = hex(found.captured);
  json["replayed"] = hex(found.replayed);
  return json;
}

CheckpointVerdict checkpoint_from(const Json& json) {
  CheckpointVerdict each{json.at("event"),
                         json.at("call"),
                         json.at("resource"),
                         json.at("resource_name"),
                         json.at("subresource"),
                         json.at("kind"),
                         json.value("unit", "") == "texels"};
  for (const Verdict verdict : kVerdicts) {
    if (json.at("verdict") == verdict_name(verdict)) each.verdict = verdict;
  }
  each.reason = json.value("reason", "");
  if (json.at("unchanged").is_boolean()) each.unchanged = json.at("unchanged").get<bool>();
  if (!json.contains("count")) return each;
  Difference& found = each.difference;
  found.count = json.at("count");
  found.total = json.at("total");
  if (each.in_texels) {
    const Json& box = json.at("box");
    for (const size_t axis : {0, 1}) {
      found.least[axis] = box.at(axis);
      found.most[axis] = box.at(axis + 2);
    }
  } else {
    each.start = json.at("first").at("offset");
    found.most[0] = json.at("last").at("offset").get<uint64_t>() - each.start;
  }
  return each;
}

std::vector<std::string> shortfalls(const Verification& result) {
  std::vector<std::string> lines = result.problems;
  if (result.gaps > 0) {
    lines.push_back(
        text("The capture has {}; `frameproof info` lists them.", count_text(result.gaps, "gap")));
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

void print_verification(const std::string& file, const Verification& result, const RanOn& captured,
                        const RanOn& replayed) {
  if (const NumberedVerdict* first = first_differing(result)) {
    const CheckpointVerdict& each = first->second;
    print_line(escaped(text("First difference: event {} ({}) in {}, {}.", each.event, each.call,
                            verdict_resource_text(each), difference_text(each))));
    print_line(text("At {} the capture has {} and the replay {}.", first_place_text(each),
                    hex(each.difference.captured), hex(each.difference.replayed)));
  }
  for (const std::string& line : shortfalls(result)) print_line(escaped(line));
  for (const std::string& line : coverage_notes(result.coverage, result.unchanged()))
    print_line(line);
  print_line(escaped("Captured on " + ran_on_text(captured)));
  print_line(escaped("Replayed on " + ran_on_text(replayed)));
  print_line(text("{}: {}", escaped(file), counts_text(result)));
}

std::string counts_text(const Verification& result) {
  const uint64_t unexplained = result.count(Verdict::Unexplained);
  return text("{} identical, {} differ, {} order-dependent, {} missing{}",
              result.count(Verdict::Identical), result.count(Verdict::Differs),
              result.count(Verdict::OrderDependent), result.count(Verdict::Missing),
              unexplained > 0 ? text(", {} unexplained", unexplained) : "");
}

std::vector<std::string> findings_text(const Verification& result, bool strict, size_t most) {
  std::vector<std::string> lines;
  size_t found = 0;
  for (const auto& [id, each] : result.checkpoints) {
    if (each.verdict == Verdict::Identical || (each.verdict == Verdict::OrderDependent && !strict))
      continue;
    if (++found > most) continue;
    lines.push_back(text("checkpoint {}, event {} ({}) in {}, {}: {}", id, each.event, each.call,
                         verdict_resource_text(each), verdict_name(each.verdict),
                         difference_text(each)));
  }
  if (found > most) lines.push_back(text("and {} more", found - most));
  for (std::string& line : shortfalls(result)) lines.push_back(std::move(line));
  return lines;
}

Json verification_json(const std::string& file, const Verification& result, ExitCode code,
                       const RanOn& captured, const RanOn& replayed) {
  Json json{{"file", file},
            {"capture", result.capture},
            {"exit_code", static_cast<int>(code)},
            {"captured_on", ran_on_json(captured)},
            {"replayed_on", ran_on_json(replayed)}};
  for (const Verdict verdict : kVerdicts) {
    json[std::string(verdict_name(verdict))] = result.count(verdict);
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
  return json;
}

Verification verification_from(const Json& report) {
  Verification result{.problems = report.at("problems").get<std::vector<std::string>>(),
                      .gaps = report.at("gaps"),
                      .coverage = coverage_from(report)};
  for (const Json& each : report.at("checkpoints"))
    result.checkpoints[each.at("checkpoint")] = checkpoint_from(each);
  return result;
}

}  // namespace fp

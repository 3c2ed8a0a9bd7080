#include "report/slowdown_report.h"

#include "base/characters.h"
#include "report/csv.h"
#include "report/time_report.h"

namespace fp {
namespace {

Json side_json(const TimeResult& result) {
  return {{"replayed_on", ran_on_json(result.replayed_on)},
          {"runs", result.runs},
          {"frame_us", microseconds(result.frame.median)},
          {"sum_of_parts_us", microseconds(result.sum_of_parts())},
          {"problems", result.problems}};
}

}  // namespace

void print_slowdowns(const TimeResult& a, const TimeResult& b, const std::vector<Slowdown>& list) {
  if (list.empty()) {
    print_line("No shader's events take longer in B than in A.");
  } else {
    Table table({{"Shader"},
                 {"Events", Align::Right},
                 {"A us", Align::Right},
                 {"B us", Align::Right},
                 {"Slower by", Align::Right},
                 {"Ratio", Align::Right},
                 {"Spreads"},
                 {"Worst event", Align::Right},
                 {"Marker"}});
    for (const Slowdown& each : list) {
      table.add({shader_label(each.shader), text("{}", each.events), time_text(each.a),
                 time_text(each.b), time_text(each.b - each.a), ratio_text(each.a, each.b),
                 each.margin > 0 ? "apart" : "overlap", text("{}", each.worst_event),
                 each.worst_marker});
    }
    table.print();
  }
  print_line("");
  print_line(escaped("Captured on " + ran_on_text(a.captured_on)));
  for (const auto& [name, result] : {std::pair{"A", &a}, std::pair{"B", &b}}) {
    print_line(escaped(text("{} replayed on {}", name, ran_on_text(result->replayed_on))));
    print_time_problems(*result);
  }
  print_line(text("{}: {} us as a whole in A and {} us in B, {}", escaped(a.file),
                  time_text(a.frame.median), time_text(b.frame.median),
                  ratio_text(a.frame.median, b.frame.median)));
}

void print_slowdowns_csv(const TimeResult& a, const TimeResult& b,
                         const std::vector<Slowdown>& list) {
  print_csv_record({"stage", "shader", "events", "a_us", "b_us", "slower_us", "beyond_spread",
                    "worst_event", "marker", "captured_on", "a_replayed_on", "b_replayed_on"});
  const auto number = [](int64_t time) { return text("{:.3f}", microseconds(time)); };
  for (const Slowdown& each : list) {
    print_csv_record({csv_text(each.shader.first), csv_text(each.shader.second),
                      text("{}", each.events), number(each.a), number(each.b),
                      number(each.b - each.a), each.margin > 0 ? "true" : "false",
                      text("{}", each.worst_event), csv_text(each.worst_marker),
                      csv_text(ran_on_text(a.captured_on)), csv_text(ran_on_text(a.replayed_on)),
                      csv_text(ran_on_text(b.replayed_on))});
  }
}

Json slowdowns_json(const TimeResult& a, const TimeResult& b, const std::vector<Slowdown>& list,
                    ExitCode code) {
  Json json{{"file", a.file},
            {"exit_code", static_cast<int>(code)},
            {"captured_on", ran_on_json(a.captured_on)},
            {"gaps", a.gaps},
            {"a", side_json(a)},
            {"b", side_json(b)}};
  Json& groups = json["slowdowns"] = Json::array();
  for (const Slowdown& each : list) {
    groups.push_back({{"stage", each.shader.first},
                      {"shader", each.shader.second},
                      {"events", each.events},
                      {"a_us", microseconds(each.a)},
                      {"b_us", microseconds(each.b)},
                      {"slower_us", microseconds(each.b - each.a)},
                      {"beyond_spread", each.margin > 0},
                      {"worst_event", each.worst_event},
                      {"marker", each.worst_marker}});
  }
  return json;
}

}  // namespace fp

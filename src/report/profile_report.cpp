#include "report/profile_report.h"

#include "base/characters.h"
#include "report/csv.h"
#include "report/time_report.h"

namespace fp {
namespace {

// Empty if `count` is 0.
std::optional<double> mean_of(uint64_t sum, uint64_t count) {
  if (count == 0) return std::nullopt;
  return static_cast<double>(sum) / static_cast<double>(count);
}

std::optional<double> calls_in_a_run(const TimedRow& row) {
  return mean_of(row.total.calls, row.runs);
}

std::optional<double> invocations_in_a_call(const TimedRow& row) {
  return mean_of(row.total.invocations, row.total.counted_calls);
}

std::string mean_text(std::optional<double> mean) {
  if (!mean) return "unknown";
  const std::string digits = text("{:.1f}", *mean);
  return digits.ends_with(".0") ? digits.substr(0, digits.size() - 2) : digits;
}

void print_circumstances(std::string_view subject, const TimeResult& profile) {
  print_line(escaped(text("{} on {}", subject, ran_on_text(profile.replayed_on))));
  for (const std::string& rule : profile.rules)
    print_line(escaped("  A rule changed the program: " + rule));
  print_time_problems(profile);
}

}  // namespace

void print_profile(const TimeResult& profile, const TimeListing& listing) {
  int64_t all = 0;
  for (const TimedRow& row : profile.events)
    all += std::min(row.total.nanoseconds, INT64_MAX - all);
  Table table({{"Shader"},
               {"Share", Align::Right},
               {"Median us", Align::Right},
               {"Quartiles", Align::Right},
               {profile.unit + "s", Align::Right},
               {"Calls in each", Align::Right},
               {"Invocations a call", Align::Right}});
  size_t listed = 0;
  for (const TimedRow& row : profile.events) {
    if (row.time.median < listing.threshold || (listing.count > 0 && listed == listing.count))
      continue;
    ++listed;
    table.add({shader_label(main_shader(row)), share_text(row.total.nanoseconds, all),
               time_text(row.time.median), range_text(row.time.q1, row.time.q3),
               text("{}", row.runs), mean_text(calls_in_a_run(row)),
               mean_text(invocations_in_a_call(row))});
  }
  if (listed > 0) {
    print_line(text("The longest {} of {}, each with its time in a {} that it ran in:", listed,
                    count_text(profile.events.size(), "shader"), profile.unit));
    table.print();
    print_line("");
  }
  print_circumstances("Ran", profile);
  if (profile.events.empty()) return;
  const TimeSpread& run = profile.frame;
  print_line(text("{}: {} us of draws and dispatches, the median of {} (quartiles {}, range {})",
                  escaped(profile.file), time_text(run.median),
                  count_text(profile.runs, profile.unit), range_text(run.q1, run.q3),
                  range_text(run.min, run.max)));
}

void print_profile_csv(const TimeResult& profile) {
  print_csv_record({"kind", "stage", "shader", "unit", "runs", "calls", "counted_calls",
                    "invocations", "total_us", "median_us", "min_us", "q1_us", "q3_us", "max_us",
                    "ran_on"});
  for (const TimedRow& row : profile.events) {
    const auto [stage, hash] = main_shader(row);
    const live::ShaderWork& total = row.total;
    Row fields{csv_text(row.kind),
               csv_text(stage),
               csv_text(hash),
               csv_text(profile.unit),
               text("{}", row.runs),
               text("{}", total.calls),
               text("{}", total.counted_calls),
               total.counted_calls > 0 ? text("{}", total.invocations) : ""};
    const TimeSpread& time = row.time;
    for (const int64_t each :
         {total.nanoseconds, time.median, time.min, time.q1, time.q3, time.max})
      fields.push_back(text("{:.3f}", microseconds(each)));
    fields.push_back(csv_text(ran_on_text(profile.replayed_on)));
    print_csv_record(fields);
  }
}

size_t shaders_only_in(const TimeResult& profile, const TimeResult& other) {
  return std::ranges::count_if(profile.events,
                               [&](const TimedRow& row) { return !counterpart(row, other); });
}

void print_profile_slowdowns(const TimeResult& a, const TimeResult& b,
                             const std::vector<Slowdown>& list) {
  Table table({{"Shader"},
               {"A us", Align::Right},
               {"B us", Align::Right},
               {"Slower by", Align::Right},
               {"Ratio", Align::Right},
               {"Spreads"},
               {"Calls A, B", Align::Right},
               {"Invocations a call A, B", Align::Right}});
  for (const Slowdown& each : list) {
    const auto both = [&](auto mean) {
      return text("{}, {}", mean_text(mean(*each.in_a)), mean_text(mean(*each.in_b)));
    };
    table.add({shader_label(each.shader), time_text(each.a), time_text(each.b),
               time_text(each.b - each.a), ratio_text(each.a, each.b),
               each.margin > 0 ? "apart" : "overlap", both(calls_in_a_run),
               both(invocations_in_a_call)});
  }
  list.empty() ? print_line("No shader that ran in both takes longer in B than in A.")
               : table.print();
  print_line("");
  print_circumstances("A ran", a);
  print_circumstances("B ran", b);
  const size_t only_a = shaders_only_in(a, b), only_b = shaders_only_in(b, a);
  if (only_a + only_b > 0) {
    print_line(text("Not compared: {} that ran only in A, and {} only in B",
                    count_text(only_a, "shader"), only_b));
  }
  print_line(text("{}: {} us of draws and dispatches in a {} of A and {} us in one of B, {}",
                  escaped(a.file), time_text(a.frame.median), a.unit, time_text(b.frame.median),
                  ratio_text(a.frame.median, b.frame.median)));
}

void add_profile_work(const TimeResult& a, const TimeResult& b, const std::vector<Slowdown>& list,
                      Json& report) {
  const auto number = [](std::optional<double> mean) { return mean ? Json(*mean) : Json(); };
  report["unit"] = a.unit;
  report["a"]["shaders_only_here"] = shaders_only_in(a, b);
  report["b"]["shaders_only_here"] = shaders_only_in(b, a);
  report["a"]["rules"] = a.rules;
  report["b"]["rules"] = b.rules;
  for (size_t i = 0; i < list.size(); ++i) {
    Json& row = report["slowdowns"][i];
    row["a_calls_per_run"] = number(calls_in_a_run(*list[i].in_a));
    row["b_calls_per_run"] = number(calls_in_a_run(*list[i].in_b));
    row["a_invocations_per_call"] = number(invocations_in_a_call(*list[i].in_a));
    row["b_invocations_per_call"] = number(invocations_in_a_call(*list[i].in_b));
  }
}

}  // namespace fp

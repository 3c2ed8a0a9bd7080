#include "report/time_report.h"

#include <algorithm>
#include <set>

#include "base/characters.h"
#include "report/coverage_report.h"
#include "report/csv.h"

namespace fp {
namespace {

std::string events_text(const TimedRow& row) {
  return row.first_event == row.last_event ? text("{}", row.first_event)
                                           : text("{}-{}", row.first_event, row.last_event);
}

std::string timed_work_text(const TimedRow& part) {
  if (part.kind == "pass") return text("pass {}", part.pass);
  return part.kind == "other" ? part.call : part.kind;
}

// Passes and dispatches come first. All other work follows, with one row for each call.
void print_parts(const TimeResult& result) {
  Table table({{"Events", Align::Right},
               {"Work"},
               {"Median us", Align::Right},
               {"Quartiles", Align::Right},
               {"Share", Align::Right},
               {"Marker"}});
  const int64_t sum = result.sum_of_parts();
  const auto add = [&](const TimedRow& part) {
    table.add({events_text(part), timed_work_text(part), time_text(part.time.median),
               range_text(part.time.q1, part.time.q3), share_text(part.time.median, sum),
               part.marker});
  };
  std::map<std::string, std::vector<const TimedRow*>> others;
  for (const TimedRow& part : result.parts)
    part.kind == "other" ? others[part.call].push_back(&part) : add(part);
  for (const auto& [call, parts] : others) {
    if (parts.size() == 1) {
      add(*parts[0]);
      continue;
    }
    int64_t medians = 0;
    for (const TimedRow* part : parts) medians += part->time.median;
    table.add({"", text("{}, {} times", call, parts.size()), time_text(medians), "",
               share_text(medians, sum)});
  }
  table.print();
  print_line("");
}

void print_longest_events(const TimeResult& result, const TimeListing& listing) {
  std::vector<const TimedRow*> longest;
  for (const TimedRow& event : result.events) {
    if (event.time.median >= listing.threshold) longest.push_back(&event);
  }
  if (longest.empty()) return;
  std::ranges::stable_sort(longest, {}, [](const TimedRow* row) { return -row->time.median; });
  if (listing.count > 0 && longest.size() > listing.count) longest.resize(listing.count);
  print_line(text("The longest {} of {} draws and dispatches, each timed alone:", longest.size(),
                  result.events.size()));
  Table table({{"Event", Align::Right},
               {"Call"},
               {"Median us", Align::Right},
               {"Quartiles", Align::Right},
               {"Shader"},
               {"Marker"}});
  for (const TimedRow* event : longest) {
    table.add({events_text(*event), event->call, time_text(event->time.median),
               range_text(event->time.q1, event->time.q3), shader_label(main_shader(*event)),
               event->marker});
  }
  table.print();
  print_line("");
}

void print_csv_row(const TimeResult& result, const TimedRow& row) {
  const auto number = [](int64_t value) { return value ? text("{}", value) : ""; };
  std::vector<std::string> shaders;
  for (const auto& [stage, hash] : row.shaders) shaders.push_back(stage + ":" + hash);
  Row fields{csv_text(row.kind),     number(row.first_event),
             number(row.last_event), number(row.queue),
             number(row.pass),       csv_text(row.call),
             csv_text(row.marker),   csv_text(joined(shaders, " "))};
  const TimeSpread& time = row.time;
  for (const int64_t each : {time.median, time.min, time.q1, time.q3, time.max})
    fields.push_back(text("{:.3f}", microseconds(each)));
  for (const RanOn* on : {&result.captured_on, &result.replayed_on})
    fields.push_back(csv_text(ran_on_text(*on)));
  print_csv_record(fields);
}

// A process for each queue, with a thread for each level of detail.
class Trace {
 public:
  // Rows follow each other, but none starts before the row of the level above that holds it.
  void add_level(std::string_view name, const std::vector<TimedRow>& rows) {
    ++level_;
    std::map<int64_t, int64_t> starts;
    std::set<int64_t> queues;
    int64_t now = 0;
    for (const TimedRow& row : rows) {
      if (queues.insert(row.queue).second) {
        add_name("process_name", row.queue, text("Queue {}", row.queue));
        add_name("thread_name", row.queue, name);
      }
      if (auto above = starts_above_.upper_bound(row.first_event); above != starts_above_.begin())
        now = std::max(now, (--above)->second);
      starts[row.first_event] = now;
      add_slice(row, now);
      now += row.time.median;
    }
    starts_above_ = std::move(starts);
  }

  Json events = Json::array();

 private:
  void add_name(std::string_view what, int64_t queue, std::string_view name) {
    events.push_back({{"name", what},
                      {"ph", "M"},
                      {"pid", queue},
                      {"tid", thread(queue)},
                      {"args", {{"name", name}}}});
  }

  void add_slice(const TimedRow& row, int64_t start) {
    const bool is_event = row.kind == "draw" || row.kind == "dispatch";
    const std::string work = is_event ? row.call : timed_work_text(row);
    events.push_back({{"name", row.marker.empty() ? work : work + ": " + row.marker},
                      {"cat", row.kind},
                      {"ph", "X"},
                      {"pid", row.queue},
                      {"tid", thread(row.queue)},
                      {"ts", microseconds(start)},
                      {"dur", microseconds(row.time.median)},
                      {"args",
                       {{"first_event", row.first_event},
                        {"last_event", row.last_event},
                        {"shaders", row.shaders},
                        {"min_us", microseconds(row.time.min)},
                        {"max_us", microseconds(row.time.max)}}}});
  }

  uint64_t thread(int64_t queue) const { return static_cast<uint64_t>(queue) * 10 + level_; }

  uint64_t level_ = 0;
  std::map<int64_t, int64_t> starts_above_;  // By first event.
};

}  // namespace

std::string time_text(int64_t nanoseconds) { return text("{:.1f}", microseconds(nanoseconds)); }

std::string range_text(int64_t from, int64_t to) { return time_text(from) + "-" + time_text(to); }

std::string share_text(int64_t part, int64_t whole) {
  return whole == 0 ? "-" : text("{:.1f}%", 100 * microseconds(part) / microseconds(whole));
}

std::string ratio_text(int64_t a, int64_t b) {
  return a == 0 ? "-" : text("{:.2f}x", microseconds(b) / microseconds(a));
}

std::string shader_label(const std::pair<std::string, std::string>& shader) {
  return shader.first.empty() ? "none" : shader.first + " " + shader.second.substr(0, 8);
}

void print_times(const TimeResult& result, const TimeListing& listing) {
  if (!result.parts.empty()) print_parts(result);
  print_longest_events(result, listing);
  print_line(runs_text(result.captured_on, result.replayed_on));
  print_time_problems(result);
  if (result.submissions.empty()) return;
  const TimeSpread& frame = result.frame;
  print_line(text("Sum of the parts: {} us, {} of the whole (passes {}, compute {}, other {})",
                  time_text(result.sum_of_parts()), share_text(result.sum_of_parts(), frame.median),
                  time_text(result.sum_of_parts("pass")), time_text(result.sum_of_parts("compute")),
                  time_text(result.sum_of_parts("other"))));
  print_line(text("{}: {} us as a whole, the median of {} (quartiles {}, range {})",
                  escaped(result.file), time_text(frame.median), count_text(result.runs, "run"),
                  range_text(frame.q1, frame.q3), range_text(frame.min, frame.max)));
}

void print_time_problems(const TimeResult& result) {
  for (const std::string& problem : result.problems) print_line(escaped(problem));
  if (result.gaps > 0) {
    print_line(gaps_text(result.gaps));
  }
  if ((result.is_profile() ? result.events : result.submissions).empty())
    print_line(escaped(result.file) + ": no GPU work was timed");
}

void print_times_csv(const TimeResult& result) {
  print_csv_record({"kind", "first_event", "last_event", "queue", "pass", "call", "marker",
                    "shaders", "median_us", "min_us", "q1_us", "q3_us", "max_us", "captured_on",
                    "replayed_on"});
  if (!result.submissions.empty()) print_csv_row(result, {.kind = "frame", .time = result.frame});
  for (const auto* rows : {&result.submissions, &result.parts, &result.events}) {
    for (const TimedRow& row : *rows) print_csv_row(result, row);
  }
}

Json times_trace(const TimeResult& result) {
  Trace trace;
  trace.add_level("Submissions", result.submissions);
  trace.add_level("Passes and other work", result.parts);
  trace.add_level("Draws and dispatches", result.events);
  return {{"traceEvents", std::move(trace.events)},
          {"otherData",
           {{"file", result.file},
            {"captured_on", ran_on_text(result.captured_on)},
            {"replayed_on", ran_on_text(result.replayed_on)}}}};
}

}  // namespace fp

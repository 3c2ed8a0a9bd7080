#include "report/time_json.h"

#include <array>
#include <cmath>
#include <fstream>

#include "base/files.h"
#include "store/staged_file.h"

namespace fp {
namespace {

constexpr std::string_view kFormat = "frameproof-times-1";
constexpr uint64_t kLargestResult = uint64_t{1} << 30;
constexpr int kDeepestNesting = 8;
// Sums of any number of times stay far from overflow.
constexpr double kMostMicroseconds = 1e9;

constexpr std::array kSpreadKeys{
    std::pair{"median_us", &TimeSpread::median}, std::pair{"min_us", &TimeSpread::min},
    std::pair{"q1_us", &TimeSpread::q1}, std::pair{"q3_us", &TimeSpread::q3},
    std::pair{"max_us", &TimeSpread::max}};
constexpr std::array kListKeys{std::pair{"submissions", &TimeResult::submissions},
                               std::pair{"parts", &TimeResult::parts},
                               std::pair{"events", &TimeResult::events}};

Json with_spread(Json json, const TimeSpread& time) {
  for (const auto& [key, member] : kSpreadKeys) json[key] = microseconds(time.*member);
  return json;
}

TimeSpread spread_from(const Json& json) {
  TimeSpread time;
  for (const auto& [key, member] : kSpreadKeys) {
    const double value = json.at(key);
    if (value < 0 || value > kMostMicroseconds) bad_input("{} cannot be {}", key, value);
    time.*member = std::llround(value * 1e3);
  }
  return time;
}

Json row_json(const TimedRow& row) {
  return with_spread({{"kind", row.kind},
                      {"first_event", row.first_event},
                      {"last_event", row.last_event},
                      {"queue", row.queue},
                      {"pass", row.pass ? Json(row.pass) : Json()},
                      {"call", row.call},
                      {"marker", row.marker},
                      {"shaders", row.shaders}},
                     row.time);
}

// A row of a profile has these too.
void add_totals(const TimedRow& row, Json& json) {
  json["runs"] = row.runs;
  json["total_us"] = microseconds(row.total.nanoseconds);
  json["calls"] = row.total.calls;
  json["counted_calls"] = row.total.counted_calls;
  json["invocations"] = row.total.counted_calls > 0 ? Json(row.total.invocations) : Json();
}

void read_totals(const Json& json, TimedRow& row) {
  constexpr double kMostTotal = 1e12;
  const auto count = [&](const char* key) -> uint64_t {
    if (!json.at(key).is_number_unsigned()) bad_input("{} is not a count", key);
    return json.at(key);
  };
  const double total = json.at("total_us");
  if (total < 0 || total > kMostTotal) bad_input("total_us cannot be {}", total);
  row.runs = count("runs");
  row.total = {.nanoseconds = std::llround(total * 1e3),
               .calls = count("calls"),
               .counted_calls = count("counted_calls")};
  if (row.total.counted_calls > 0) row.total.invocations = count("invocations");
}

TimedRow row_from(const Json& json) {
  return {json.at("kind"),
          json.at("first_event"),
          json.at("last_event"),
          json.at("queue"),
          json.at("pass").is_null() ? 0 : json.at("pass").get<int64_t>(),
          json.at("call"),
          json.at("marker"),
          json.at("shaders").get<std::map<std::string, std::string>>(),
          spread_from(json)};
}

TimeResult result_from(const Json& json) {
  if (!json.is_object() || json.value("format", "") != kFormat)
    bad_input("its \"format\" is not \"{}\"", kFormat);
  TimeResult result{json.at("file"),
                    json.at("capture"),
                    ran_on_from(json.at("captured_on")),
                    ran_on_from(json.at("replayed_on")),
                    json.at("runs"),
                    json.at("warmup"),
                    json.at("gaps"),
                    json.at("problems").get<std::vector<std::string>>(),
                    spread_from(json.at("frame"))};
  if (json.contains("unit")) {
    result.unit = json.at("unit");
    if (result.unit != "frame" && result.unit != "submission")
      bad_input("its \"unit\" is neither frame nor submission");
    result.rules = json.at("rules").get<std::vector<std::string>>();
  }
  for (const auto& [key, rows] : kListKeys) {
    for (const Json& row : json.at(key)) {
      (result.*rows).push_back(row_from(row));
      if (result.is_profile()) read_totals(row, (result.*rows).back());
    }
    std::ranges::stable_sort(result.*rows, {}, &TimedRow::first_event);
  }
  return result;
}

}  // namespace

Json time_result_json(const TimeResult& result) {
  Json json{{"format", kFormat},
            {"file", result.file},
            {"capture", result.capture},
            {"exit_code", static_cast<int>(result.exit_code())},
            {"captured_on", ran_on_json(result.captured_on)},
            {"replayed_on", ran_on_json(result.replayed_on)},
            {"runs", result.runs},
            {"warmup", result.warmup},
            {"gaps", result.gaps},
            {"problems", result.problems},
            {"frame", with_spread(Json::object(), result.frame)},
            {"sum_of_parts",
             {{"total_us", microseconds(result.sum_of_parts())},
              {"pass_us", microseconds(result.sum_of_parts("pass"))},
              {"compute_us", microseconds(result.sum_of_parts("compute"))},
              {"other_us", microseconds(result.sum_of_parts("other"))}}}};
  for (const auto& [key, rows] : kListKeys) {
    Json& list = json[key] = Json::array();
    for (const TimedRow& row : result.*rows) {
      list.push_back(row_json(row));
      if (result.is_profile()) add_totals(row, list.back());
    }
  }
  if (result.is_profile()) {
    json["unit"] = result.unit;
    json["rules"] = result.rules;
  }
  return json;
}

TimeResult read_time_result(const std::filesystem::path& path) {
  const std::string json = decoded_text(read_file(path, kLargestResult));
  const auto refusal = [&](std::string_view cause) {
    return Error(ExitCode::BadInput,
                 text("{} is not a result of `frameproof time`: {}. Save one with "
                      "`frameproof time FILE -o RESULT.json`",
                      path.string(), cause));
  };
  try {
    if (nests_deeper_than(kDeepestNesting, json))
      bad_input("it nests more than {} deep", kDeepestNesting);
    return result_from(Json::parse(json));
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw refusal(cause.substr(cause.find("] ") + 2, 200));
  } catch (const Error& error) {
    throw refusal(error.what());
  }
}

void write_json_file(const std::filesystem::path& path, const Json& value) {
  const std::string json = value.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
  write_whole_file(path, bytes_of_text(json));
}

}  // namespace fp

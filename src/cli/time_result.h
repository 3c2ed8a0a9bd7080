// What `time` measured, and its form as JSON, in which it is saved and read again.
#pragma once

#include <map>

#include "cli/runtime_flags.h"

namespace fp {

// In nanoseconds, over the runs.
struct TimeSpread {
  int64_t median = 0;
  int64_t min = 0;
  int64_t q1 = 0;
  int64_t q3 = 0;
  int64_t max = 0;
};

// All zero if there is no sample.
TimeSpread spread_of(std::vector<int64_t> samples);

struct TimedRow {
  std::string kind;  // submission; pass, compute or other; draw or dispatch.
  int64_t first_event = 0;
  int64_t last_event = 0;
  int64_t queue = 0;
  int64_t pass = 0;                            // Or 0.
  std::string call;                            // Of the first event.
  std::string marker;                          // The path of the markers around all of it.
  std::map<std::string, std::string> shaders;  // Hashes by stage, for a draw or a dispatch.
  TimeSpread time;
};

struct TimeResult {
  std::string file;
  std::string capture;  // See capture_identity().
  RanOn captured_on;
  RanOn replayed_on;
  uint32_t runs = 0;
  uint32_t warmup = 0;
  int64_t gaps = 0;
  std::vector<std::string> problems;
  TimeSpread frame;
  // Each is in the order of events, and comes from runs of its own.
  std::vector<TimedRow> submissions;
  std::vector<TimedRow> parts;
  std::vector<TimedRow> events;

  // The sum of the parts' medians: of all, or of one kind.
  int64_t sum_of_parts(std::string_view kind = {}) const;
  ExitCode exit_code() const;
};

// A hash of what a replay runs, which ties a saved result to its capture whatever their names.
std::string capture_identity(const FrameFile& file);

constexpr double microseconds(int64_t nanoseconds) {
  return static_cast<double>(nanoseconds) / 1e3;
}

Json time_result_json(const TimeResult& result);
// These throw an Error that names the source if it is no result.
TimeResult parse_time_result(std::string_view json, std::string_view source);
TimeResult read_time_result(const std::filesystem::path& path);

void write_json_file(const std::filesystem::path& path, const Json& value);

}  // namespace fp

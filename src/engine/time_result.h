// What `time` measured, and what is worked out from it.
#pragma once

#include <map>

#include "base/error.h"
#include "engine/ran_on.h"
#include "live/messages.h"

namespace fp {

// In nanoseconds, over the runs.
struct TimeSpread {
  int64_t median = 0;
  int64_t min = 0;
  int64_t q1 = 0;
  int64_t q3 = 0;
  int64_t max = 0;

  FP_FIELDS(median, min, q1, q3, max)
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
  // In a profile a row is a shader. Its time is that of one run, and these are of all.
  uint64_t runs = 0;  // Those in which it ran.
  live::ShaderWork total;

  FP_FIELDS(kind, first_event, last_event, queue, pass, call, marker, shaders, time, runs, total)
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
  // Of a profile, which has only `events`: what a run is, as "frame" or "submission".
  std::string unit;
  std::vector<std::string> rules;  // Those that changed the program meanwhile.

  bool is_profile() const { return !unit.empty(); }

  // The sum of the parts' medians: of all, or of one kind.
  int64_t sum_of_parts(std::string_view kind = {}) const;
  ExitCode exit_code() const;

  FP_FIELDS(file, capture, captured_on, replayed_on, runs, warmup, gaps, problems, frame,
            submissions, parts, events, unit, rules)
};

// A hash of what a replay runs, which ties a saved result to its capture whatever their names.
std::string capture_identity(const FrameFile& file);

constexpr double microseconds(int64_t nanoseconds) {
  return static_cast<double>(nanoseconds) / 1e3;
}

// Which draws and dispatches, or which shaders, a list holds.
struct TimeListing {
  int64_t threshold = 0;  // Nanoseconds.
  uint32_t count = 10;    // 0 stands for all.
};

// The stage and hash of the shader that an event is put down to: its last stage's.
std::pair<std::string, std::string> main_shader(const TimedRow& event);

struct Slowdown {
  std::pair<std::string, std::string> shader;  // Its stage and hash.
  uint64_t events = 0;
  int64_t a = 0;  // Sums of medians, in nanoseconds.
  int64_t b = 0;
  int64_t margin = 0;  // By how much B's first quartiles exceed A's third.
  // The event that lost the most.
  int64_t worst_event = 0;
  int64_t worst_loss = INT64_MIN;
  std::string worst_marker;
  // Its rows, in profiles.
  const TimedRow* in_a = nullptr;
  const TimedRow* in_b = nullptr;
};

// The row of `other` that times the same event, or in a profile the same shader. Null if none does.
const TimedRow* counterpart(const TimedRow& row, const TimeResult& other);

// The shaders whose events take longer in `b`, the largest loss first. An event counts if it
// reaches the threshold in either result.
std::vector<Slowdown> slowdowns(const TimeResult& a, const TimeResult& b,
                                const TimeListing& listing);

}  // namespace fp

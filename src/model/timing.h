// The GPU's times for a frame that runs again and again.
#pragma once

#include <map>
#include <set>

#include "model/copies.h"

namespace fp {

// Timestamps disturb the work between them, so each level of detail has runs of its own.
enum class TimingLevel : uint8_t {
  Submissions,  // One at each end.
  Parts,        // One after each pass, each run of dispatches, and each run of other work.
  Events,       // Around each draw and dispatch.
};

enum class TimedKind : uint8_t { Submission, Pass, Compute, Other, Draw, Dispatch };

struct TimedRun {
  TimingLevel level{};
  bool counts = false;  // A warm-up does not.
};

struct TimeSamples {
  ObjectId queue{};
  int64_t last_event = 0;
  std::vector<int64_t> nanoseconds;  // One for each run of its level.
};

struct FrameTimes {
  std::map<std::pair<int64_t, TimedKind>, TimeSamples> samples;  // By first event and kind.
  std::set<std::string> problems;  // What was not timed, or ran on the wrong bytes.
};

}  // namespace fp

// Holds one result of `time` to another: which shaders' events take longer in the second.
#pragma once

#include "cli/time_report.h"

namespace fp {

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
};

// The largest first. An event counts if it reaches the threshold in either result.
std::vector<Slowdown> slowdowns(const TimeResult& a, const TimeResult& b,
                                const TimeListing& listing);

void print_slowdowns(const TimeResult& a, const TimeResult& b, const std::vector<Slowdown>& list);
void print_slowdowns_csv(const TimeResult& a, const TimeResult& b,
                         const std::vector<Slowdown>& list);
Json slowdowns_json(const TimeResult& a, const TimeResult& b, const std::vector<Slowdown>& list,
                    ExitCode code);

}  // namespace fp

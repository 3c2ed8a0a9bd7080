// Shows one result of `time`: as text, as CSV, and as a trace.
#pragma once

#include "cli/time_result.h"

namespace fp {

// Which draws and dispatches, or which shaders, a list holds.
struct TimeListing {
  int64_t threshold = 0;  // Nanoseconds.
  uint32_t count = 10;    // 0 stands for all.
};

// Microseconds, as 12.3.
std::string time_text(int64_t nanoseconds);
// The stage and hash of the shader that an event is put down to: its last stage's.
std::pair<std::string, std::string> main_shader(const TimedRow& event);
// As "ps 3fa90c12".
std::string shader_label(const std::pair<std::string, std::string>& shader);

void print_times(const TimeResult& result, const TimeListing& listing);
// What the result lacks.
void print_time_problems(const TimeResult& result);
void print_times_csv(const TimeResult& result);
// In Chrome's trace event format.
Json times_trace(const TimeResult& result);

}  // namespace fp

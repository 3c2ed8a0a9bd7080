// Shows one result of `time`: as text, as CSV, and as a trace.
#pragma once

#include "engine/time_result.h"

namespace fp {

// Microseconds, as 12.3.
std::string time_text(int64_t nanoseconds);
// As "ps 3fa90c12".
std::string shader_label(const std::pair<std::string, std::string>& shader);

void print_times(const TimeResult& result, const TimeListing& listing);
// What the result lacks.
void print_time_problems(const TimeResult& result);
void print_times_csv(const TimeResult& result);
// In Chrome's trace event format.
Json times_trace(const TimeResult& result);

}  // namespace fp

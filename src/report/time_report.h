// Shows one result of `time`: as text, as CSV, and as a trace.
#pragma once

#include "engine/time_result.h"

namespace fp {

// Microseconds, as 12.3.
std::string time_text(int64_t nanoseconds);
std::string range_text(int64_t from, int64_t to);
// As "12.5%" and, for `b` over `a`, "1.25x". Each is "-" where it would divide by 0.
std::string share_text(int64_t part, int64_t whole);
std::string ratio_text(int64_t a, int64_t b);
// As "ps 3fa90c12".
std::string shader_label(const std::pair<std::string, std::string>& shader);

void print_times(const TimeResult& result, const TimeListing& listing);
// What the result lacks.
void print_time_problems(const TimeResult& result);
void print_times_csv(const TimeResult& result);
// In Chrome's trace event format.
Json times_trace(const TimeResult& result);

}  // namespace fp

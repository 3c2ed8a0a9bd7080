// Shows, for two results of `time`, which shaders' events take longer in the second.
#pragma once

#include "engine/time_result.h"

namespace fp {

void print_slowdowns(const TimeResult& a, const TimeResult& b, const std::vector<Slowdown>& list);
void print_slowdowns_csv(const TimeResult& a, const TimeResult& b,
                         const std::vector<Slowdown>& list);
Json slowdowns_json(const TimeResult& a, const TimeResult& b, const std::vector<Slowdown>& list,
                    ExitCode code);

}  // namespace fp

// Shows the profile of a running program, and which shaders take longer in a second one.
#pragma once

#include "engine/time_result.h"

namespace fp {

void print_profile(const TimeResult& profile, const TimeListing& listing);
void print_profile_csv(const TimeResult& profile);

// The rows of `profile` that `other` has no counterpart of, and that so cannot be compared.
size_t shaders_only_in(const TimeResult& profile, const TimeResult& other);
void print_profile_slowdowns(const TimeResult& a, const TimeResult& b,
                             const std::vector<Slowdown>& list);
// To what slowdowns_json() gave: how much work each side did.
void add_profile_work(const TimeResult& a, const TimeResult& b, const std::vector<Slowdown>& list,
                      Json& report);

}  // namespace fp

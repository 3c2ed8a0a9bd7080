// The rules of sifting: an output is copied before and after its call, the GPU compares the two,
// and only what differs is read back.
#pragma once

#include <span>

#include "d3d12/plan/plan.h"
#include "model/range_map.h"

namespace fp {

// The GPU tells for each so many bytes whether any differs.
constexpr uint64_t kSiftGrain = 4096;

// What it takes of the GPU's memory, once for before and once for after.
inline uint64_t sifted_bytes(const Copy& copy) { return align_up(copy.staging, kSiftGrain); }

// The calls after which the GPU must compare what it has, to make room for more.
std::vector<uint32_t> sift_places(std::span<const Copy> sifted);

struct SiftFinding {
  Copy sifted;
  Range changed;  // As its region counts. Empty if the call changed nothing.

  // Of what changed.
  Copy checkpoint() const;
};

// The plan as it is stored. A sifted copy with no finding leaves no trace in it.
Plan with_findings(Plan plan, std::span<const SiftFinding> findings);

}  // namespace fp

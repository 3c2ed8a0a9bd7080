// Fits a submission's copies into the readback memory, by splitting it or by leaving copies out.
#pragma once

#include "model/copies.h"

namespace fp {

struct CopyCost {
  uint32_t after = 0;  // The call that it follows.
  CopyKind kind{};
  uint64_t staging = 0;
};

struct SplitPlace {
  uint32_t after = 0;  // The call that it follows.
  uint32_t copy = 0;   // How many of the copies that are kept come before it.

  bool operator==(const SplitPlace&) const = default;
};

struct FittedCopies {
  std::vector<SplitPlace> splits;
  std::vector<size_t> dropped;
};

// A quarter of the memory that is free, so that the program, its driver and the spool's queue have
// the rest. It is no more than `usual`.
uint64_t budget_within(uint64_t free_memory, uint64_t usual);

// `may_split` says for each call whether the submission can be split after it. Where it cannot,
// outputs and transfers give way first. A copy that is larger than the budget, but can run alone,
// is kept.
FittedCopies fit_budget(std::span<const CopyCost> copies, uint64_t budget,
                        const std::vector<bool>& may_split);

}  // namespace fp

// Which findings the user asked for.
#pragma once

#include <set>

#include "model/findings.h"

namespace fp {

struct HashRange {
  Hash first;
  Hash last;
};

struct CheckFilter {
  std::vector<HashRange> shaders;  // Empty for all.
  std::set<FindingKind> kinds;     // Empty for all.
  bool compute_only = false;
  bool certain_only = false;

  bool limits_events() const { return compute_only || !shaders.empty(); }
  bool allows(FindingKind kind) const { return kinds.empty() || kinds.contains(kind); }
  bool allows(Hash shader) const;

  // Each takes a list with commas, and throws an Error for bad input.
  // The start of a hash, or two with a dash between.
  void add_shaders(std::string_view list);
  // Kinds, or groups of them.
  void add_kinds(std::string_view list);
};

struct CheckedCalls {
  std::vector<int64_t> chosen;  // The draws and dispatches that the filter allows, ascending.
  uint64_t in_part = 0;         // So many of them reach more than could be checked.
  bool has_enhanced_barriers = false;
};

// What running a capture's shaders on the CPU found.
struct CheckedShaders {
  std::vector<Finding> findings;
  uint64_t calls = 0;
  std::map<int64_t, std::string> left_out;  // By event: why it was not run, or only in part.

  FP_FIELDS(findings, calls, left_out)
};

}  // namespace fp

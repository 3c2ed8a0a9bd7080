// Plans the checkpoints of clears, copies and resolves.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "d3d12/api/calls.h"
#include "d3d12/plan/planning.h"

namespace fp {

class TransferPlanning {
 public:
  explicit TransferPlanning(Planning& at) : at_(at) {}

  // All that the call reads and writes.
  void want(std::span<const Access> accesses);
  void resolve_queries(const Queries& queries, const std::vector<Access>& results);

  // A shader may read what was written so far, or no copy can be made for a while.
  void end_runs();
  // Before the plan is handed over.
  void end_part();

 private:
  // Writes to one image or range, with no read of it in between.
  struct Run {
    Copy latest;
    uint64_t bytes = 0;  // Of its checkpoints so far.
  };
  struct ReadbackWrite {
    Access access;
    uint32_t call = 0;
    bool wanted = false;
  };

  void want_one(const Access& written);
  void add_to_run(Copy copy);
  void end_run(const Region& region);

  Planning& at_;

  std::map<Region, Run> runs_;
  std::vector<ReadbackWrite> readback_writes_;
};

}  // namespace fp

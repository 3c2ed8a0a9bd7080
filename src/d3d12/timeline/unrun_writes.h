// Tells when a submission must run up to a call before that call's records can be read.
#pragma once

#include <set>

#include "d3d12/timeline/access.h"
#include "d3d12/timeline/planner.h"

namespace fp {

class UnrunWrites {
 public:
  UnrunWrites(std::span<const DecodedList> lists, Objects& objects);

  void add(const Access& access);
  // All that was planned has run.
  void clear() { written_.clear(); }

  // Whether a call that has not run may write any of it, through this buffer or an overlapping one.
  bool touch(const Access& access) const;
  // Whether this call starts a stretch that cannot be cut, such as a render pass, in which records
  // are read that may not be written yet. A call starts with its Views.
  bool must_run_before(uint32_t call) const { return !written_.empty() && starts_.contains(call); }

 private:
  bool reads_any_ = false;
  std::set<uint32_t> starts_;
  std::map<ObjectId, RangeSet> written_;  // By heap for placed buffers.
};

}  // namespace fp

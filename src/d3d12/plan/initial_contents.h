// Decides what must be copied before a submission, because a replay could not know it otherwise.
#pragma once

#include <unordered_map>

#include "d3d12/plan/planned.h"

namespace fp {

// Whether the buffer's contents are read and written through a mapping, not by copies.
bool is_mappable_buffer(const ResourceInfo& resource);

class InitialContents {
 public:
  explicit InitialContents(uint64_t budget) : budget_(budget) {}

  // Adds to `plan` the copies of the used parts that are not known yet. Each is for the type of
  // list that its layouts need.
  void add_unknown(const TrackedResource& resource, const ResourceUse& use, Plan& plan);

  void forget(ObjectId resource) { known_.erase(resource); }

 private:
  uint64_t budget_;
  std::unordered_map<ObjectId, RangeSet> known_;
};

}  // namespace fp

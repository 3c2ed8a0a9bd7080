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

  void forget(ObjectId resource);

  // All of it is known, and only a call that names it can change it or have it copied. Most of a
  // frame's resources are such, and its submissions read the same ones.
  bool is_settled(ObjectId resource) const {
    return std::to_underlying(resource) < settled_.size() && settled_[std::to_underlying(resource)];
  }
  // Others may write it at any time.
  void unsettle(ObjectId resource);

 private:
  void settle(const TrackedResource& resource, const RangeSet& known);

  uint64_t budget_;
  std::unordered_map<ObjectId, RangeSet> known_;
  std::vector<bool> settled_;  // By id.
};

}  // namespace fp

// Finds unordered accesses to the same memory with no barrier between them.
#pragma once

#include <unordered_map>

#include "d3d12/check/use_history.h"

namespace fp {

class UavCheck {
 public:
  explicit UavCheck(Findings& findings) : findings_(findings) {}

  void use(std::span<const Touch> touches, EventSite at);
  void transition(const TrackedResource& resource, Range subresources);
  // None stands for every resource, as at the end of a submission.
  void barrier(ObjectId resource);

 private:
  Findings& findings_;
  std::unordered_map<ObjectId, UseHistory> pending_;
};

}  // namespace fp

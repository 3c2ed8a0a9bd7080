// Finds placed resources that use the same memory with no aliasing barrier between them.
#pragma once

#include <unordered_map>

#include "d3d12/check/use_history.h"

namespace fp {

class AliasingCheck {
 public:
  AliasingCheck(Objects& objects, Findings& findings) : objects_(objects), findings_(findings) {}

  void start_submission(int64_t event) { submission_ = event; }
  void use(const Touch& touch, EventSite at);
  void barrier(ObjectId before, ObjectId after, int64_t event);
  void restart() { heaps_.clear(); }

 private:
  Objects& objects_;
  Findings& findings_;
  int64_t submission_ = 0;
  std::unordered_map<ObjectId, UseHistory> heaps_;
  // The latest to name each resource. Under None, the latest to name neither side.
  std::unordered_map<ObjectId, int64_t> barriers_;
};

}  // namespace fp

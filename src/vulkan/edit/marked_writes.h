// Finds the checkpoints of one submission that certain of its calls can write.
#pragma once

#include "model/range_set.h"
#include "vulkan/interpret/action.h"
#include "vulkan/interpret/objects.h"

namespace fp::vk::editing {

class MarkedWrites {
 public:
  // Each call in order. A resolve passes the mark on.
  void see(const Action& action, bool is_marked, Objects& objects);
  // For a checkpoint that follows the last call which it has seen. The next one starts afresh.
  bool take(const Region& region);

 private:
  void mark(const Access& access);

  // Bytes of a buffer, or slices of a subresource.
  std::map<std::pair<ObjectId, uint32_t>, RangeSet> marked_;
};

}  // namespace fp::vk::editing

// Follows the queries of occlusion and of transform feedback, and gives their results.
#pragma once

#include <set>

#include "redo/query_counts.h"
#include "vulkan/interpret/action.h"

namespace fp::vk::soft {

class QueryResults {
 public:
  // A call that begins, ends or resets some.
  void follow(const Action& action);
  // It is for that draw. Null if no query is open.
  cpu::Tally* tally(const cpu::Pipeline& drawn);
  // A draw was left out.
  void spoil() { counts_.spoil(); }

  // As vkCmdCopyQueryPoolResults does. Throws an Error for an unknown answer unless all are known.
  void copy(const Queries& queries, std::span<uint8_t> to) const;

 private:
  void begin(const Action& action);

  redo::QueryCounts counts_;
  std::set<redo::QueryCounts::Key> imprecise_;
  std::set<redo::QueryCounts::Key> open_streams_;
};

}  // namespace fp::vk::soft

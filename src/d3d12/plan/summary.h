// What the planner must know of a submission's later calls before it comes to them.
#pragma once

#include "d3d12/interpret/interpreter.h"

namespace fp {

struct Summary {
  std::vector<uint32_t> last_calls;  // Of each list.
  bool has_enhanced_barriers = false;
  bool reads_addresses = false;
  bool splits_queries = false;  // Every list can be played from its tape, so sums can be put in.
  // The calls that start a stretch which cannot be split, such as a render pass, and in which
  // records with addresses are read. A call starts with its Views.
  std::set<uint32_t> reading_stretches;
};

// `translator` is as interpret() takes it. `all_is_taped` is false if a later submission may hold a
// foreign list.
Summary summarise(std::span<const TapedList> lists, Objects& objects,
                  api::Translator* translator = nullptr, bool all_is_taped = true);

}  // namespace fp

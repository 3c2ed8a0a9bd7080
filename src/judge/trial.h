// What one run of a stretch's dispatches showed, with the turns that its threads had at counters.
#pragma once

#include <functional>
#include <map>

#include "judge/ledger.h"

namespace fp::judge {

struct PlacedWrite {
  uint64_t offset = 0;  // Within the checkpoint.
  Outcome outcome;
  Author author;
};

// One thread's addition to a counter.
struct Claim {
  std::tuple<size_t, ObjectId, uint64_t> counter;  // Its dispatch, its buffer and its byte.
  uint32_t amount = 0;
  uint32_t found = 0;
  std::vector<PlacedWrite> placed;  // Those whose place rests on what it found.
  // By version: how many of the writes that rest on it lie inside their bounds, and how many do
  // not.
  std::array<uint32_t, 2> fits{};
  std::array<uint32_t, 2> misfits{};
};

// The dispatch, the group, the thread, and how many claims that thread has made before.
using Claimant = std::tuple<size_t, uint64_t, uint32_t, uint32_t>;
// What each finds in its counter. The rest find what the executor gives them.
using Turns = std::map<Claimant, uint32_t>;

struct Trial {
  explicit Trial(const JudgeQuery& query) : ledger(query) {}

  Ledger ledger;
  std::vector<std::pair<Claimant, Claim>> claims;  // In the executor's order.
  std::array<bool, 2> order_fits{true, true};      // By version: all that rests on the order does.
  // Nothing but places rests on the order, and each record that is placed has only one way.
  bool only_places = true;
};

// Looks for the turns that explain each version, and gives the best that is known of both.
// `is_reordered` is set if that took other turns than the executor's.
Ledger search_orders(const std::function<Trial(const Turns&)>& run, bool& is_reordered);

}  // namespace fp::judge

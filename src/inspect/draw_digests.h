// The facts of all of a capture's draws, as hashes of their parts. Parts with equal hashes have
// equal facts, in any two captures.
#pragma once

#include <deque>

#include "inspect/action_facts.h"
#include "inspect/bound_constants.h"

namespace fp {

class DrawDigests {
 public:
  struct Binding {
    int64_t id = 0;
    uint64_t place = 0;
    Hash state;
    const ConstantBinding* constants = nullptr;  // Null unless it has values.
    uint64_t name = 0;                           // Of those.
  };
  struct Draw {
    uint64_t event = 0;
    int64_t pipeline = 0;
    Hash call;
    Hash fixed_state;
    std::vector<int64_t> sets;
  };

  DrawDigests(const FrameFile& file, ActionFacts& action_facts);

  // Null for one with records, whose facts do not come apart so.
  const Draw* find(uint64_t event) const;
  // By their places.
  void list_bindings(const Draw& draw, std::vector<const Binding*>& all) const;
  // As a row of `bindings`.
  Json row_of(const Binding& binding);

  ActionFacts& facts;
  BoundConstants constants;

 private:
  void read_bindings(const FrameFile& file);
  void read_sets(const FrameFile& file);
  void read_draws(const FrameFile& file);

  Statement binding_row_;
  std::deque<ConstantBinding> with_values_;
  std::vector<Binding> bindings_;                         // By id.
  std::vector<std::pair<int64_t, const Binding*>> sets_;  // By set.
  std::vector<Draw> draws_;                               // By event.
};

}  // namespace fp

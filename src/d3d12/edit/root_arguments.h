// Gives a draw other root arguments, and gives the next ones the program's again.
#pragma once

#include <set>

#include "d3d12/edit/tape_edit.h"
#include "d3d12/rewrite/root_setters.h"

namespace fp::edit {

// Serves the draws of one submission, or its dispatches. Where it can it rewrites the program's own
// call instead of adding one, so that events keep their ids.
class RootArguments {
 public:
  using Place = RootPlace;
  using Values = RootValues;

  explicit RootArguments(TapeEdit& tape) : tape_(&tape) {}

  // For each draw. Its own `signature` starts with the parameters of the program's.
  void bind(const Action& draw, ObjectId signature, const Values& changed);

 private:
  template <class Calls>
  void bind_as(const Action& draw, ObjectId signature, const Values& changed);
  template <class Calls>
  void rewrite(uint32_t setter, const Values& changed);

  TapeEdit* tape_;
  std::set<Place> overwritten_;
  uint32_t last_draw_ = 0;
};

}  // namespace fp::edit

#include "d3d12/record/summed_queries.h"

#include "d3d12/interpret/interpreter.h"
#include "d3d12/player/split_queries.h"

namespace fp::record {

bool SummedQueries::concern(const Tape& tape) const {
  if (sums.empty()) return false;
  bool touched = false;
  for (const size_t offset : tape.query_calls) {
    interpret_one(tape.calls.view().subspan(offset),
                  [&](const Action& action) { touched |= touches_sums(action, sums); });
  }
  return touched;
}

SummedQueries& summed_queries() {
  static auto* const only = new SummedQueries;  // Never destroyed, as the session is not.
  return *only;
}

}  // namespace fp::record

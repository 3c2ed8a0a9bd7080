// The program's queries that a split has cut into parts. Any later submission may resolve them, so
// this outlasts a capture. All of it needs the session's lock.
#pragma once

#include "d3d12/player/player.h"
#include "d3d12/record/tape.h"

namespace fp::record {

struct SummedQueries {
  // Whether the list must be played from its tape, since it begins or resolves one of them.
  bool concern(const Tape& tape) const;

  QuerySums sums;
  // No sum can be put into a foreign list, so a program that has one gets no query split.
  bool all_is_taped = true;
};

SummedQueries& summed_queries();

}  // namespace fp::record

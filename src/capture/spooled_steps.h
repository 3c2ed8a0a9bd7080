// Adds steps to a spool's chunks.
#pragma once

#include "format/spool.h"
#include "model/common_steps.h"

namespace fp::record {

template <class Typed>
void add_step(SpoolChunks& out, const Typed& step) {
  out.add(std::to_underlying(Typed::kind), packed(step));
}

// What a copy found.
inline void add_data(SpoolChunks& out, CopyKind kind, uint64_t copy, ByteView bytes) {
  // A resource has many checkpoints, of which each may change little of it.
  const bool is_one = is_checkpoint(kind);
  add_step(out,
           steps::Data{is_one, copy, is_one ? out.add_blob_in_pieces(bytes) : out.add_blob(bytes)});
}

}  // namespace fp::record

// Counts for the queries of occlusion and of stream output.
#pragma once

#include "cpu/draw.h"

namespace fp::redo {

class QueryCounts {
 public:
  using Key = std::pair<ObjectId, uint64_t>;  // A heap or a pool, and a place in it.
  // Samples and a zero; or the primitives that were written, and all.
  using Counts = std::array<uint64_t, 2>;

  // Null if no query is open. It is for the draws from now on.
  cpu::Tally* tally() { return open_.empty() ? nullptr : &tally_; }
  // With no stream it counts samples.
  void begin(Key query, std::optional<uint32_t> stream = {});
  // One that was not begun here ends unknown.
  void end(Key query);
  // A draw was left out.
  void spoil() { open_.clear(); }

  // Empty if it is not known.
  std::optional<Counts> result(Key query) const;

 private:
  struct Open {
    std::optional<uint32_t> stream;
    Counts before{};
  };

  Counts so_far(std::optional<uint32_t> stream) const {
    return stream ? tally_.primitives[*stream] : Counts{tally_.samples, 0};
  }

  cpu::Tally tally_;
  std::map<Key, Open> open_;
  std::map<Key, Counts> ended_;
};

}  // namespace fp::redo

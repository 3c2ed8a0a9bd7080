// Counts for the queries of occlusion and of stream output.
#pragma once

#include "cpu/draw.h"
#include "d3d12/interpret/action.h"

namespace fp::soft {

class QueryCounts {
 public:
  // Null if no query is open. It is for the draws from now on.
  cpu::Tally* tally() { return open_.empty() ? nullptr : &tally_; }
  void begin(const Queries& query);
  void end(const Queries& query);
  // A draw was left out.
  void spoil() { open_.clear(); }

  // As ResolveQueryData writes them. Empty unless all are known.
  std::optional<Bytes> results(const Queries& queries) const;

 private:
  using Key = std::pair<ObjectId, uint64_t>;
  using Counts = std::array<uint64_t, 2>;

  std::optional<Counts> so_far(D3D12_QUERY_TYPE type) const;

  cpu::Tally tally_;
  std::map<Key, Counts> open_, ended_;
};

}  // namespace fp::soft

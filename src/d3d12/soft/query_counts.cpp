#include "d3d12/soft/query_counts.h"

namespace fp::soft {

std::optional<QueryCounts::Counts> QueryCounts::so_far(D3D12_QUERY_TYPE type) const {
  if (type == D3D12_QUERY_TYPE_OCCLUSION || type == D3D12_QUERY_TYPE_BINARY_OCCLUSION)
    return Counts{tally_.samples, 0};
  const uint32_t stream = type - D3D12_QUERY_TYPE_SO_STATISTICS_STREAM0;
  return stream < tally_.primitives.size() ? std::optional(tally_.primitives[stream])
                                           : std::nullopt;
}

void QueryCounts::begin(const Queries& query) {
  if (const std::optional<Counts> counts = so_far(query.type))
    open_[{query.heap, query.indices.first}] = *counts;
}

void QueryCounts::end(const Queries& query) {
  const Key key(query.heap, query.indices.first);
  ended_.erase(key);
  const auto begun = open_.extract(key);
  const std::optional<Counts> now = so_far(query.type);
  if (!begun || !now) return;
  Counts& counts = ended_[key] = {(*now)[0] - begun.mapped()[0], (*now)[1] - begun.mapped()[1]};
  if (query.type == D3D12_QUERY_TYPE_BINARY_OCCLUSION) counts[0] = counts[0] != 0;
}

std::optional<Bytes> QueryCounts::results(const Queries& queries) const {
  if (!so_far(queries.type)) return std::nullopt;
  Bytes all;
  for (uint64_t index = queries.indices.first; index < queries.indices.end; ++index) {
    const auto found = ended_.find({queries.heap, index});
    if (found == ended_.end()) return std::nullopt;
    std::ranges::copy(view_bytes(found->second.data(), query_bytes(queries.type)),
                      std::back_inserter(all));
  }
  return all;
}

}  // namespace fp::soft

#include "d3d12/player/split_queries.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "format/byte_stream.h"

namespace fp {
namespace {

QuerySums::key_type slot_of(const Queries& query) { return {query.heap, query.indices.first}; }

auto sums_among(const QuerySums& sums, ObjectId heap, Range indices) {
  return std::ranges::subrange(sums.lower_bound({heap, indices.first}),
                               sums.lower_bound({heap, indices.end}));
}

}  // namespace

bool touches_sums(const Action& action, const QuerySums& sums) {
  return !sums_among(sums, action.queries.heap, action.queries.indices).empty();
}

void SplitQueries::see(const Action& action) {
  if (action.kind != ActionKind::BeginQuery && action.kind != ActionKind::EndQuery) return;
  const auto slot = slot_of(action.queries);
  std::erase_if(parts_, [&](const Queries& part) { return slot_of(part) == slot; });
  if (action.kind == ActionKind::BeginQuery) host_.query_sums().erase(slot);
  if (host_.query_sums().contains(slot) && heap_of(action.queries))
    parts_.push_back(action.queries);
}

void SplitQueries::suspend(ID3D12GraphicsCommandList* list, std::span<const Queries> open,
                           Batch& batch) {
  for (const Queries& query : open) {
    if (!heap_of(query)) continue;
    list->EndQuery(heap_of(query), query.type, query.indices.first);
    parts_.push_back(query);
  }
  while (results_.size() < parts_.size()) {
    results_.push_back(
        gpu_.make_buffer(D3D12_HEAP_TYPE_READBACK, sizeof(D3D12_QUERY_DATA_PIPELINE_STATISTICS1)));
  }
  for (const auto& [query, result] : std::views::zip(parts_, results_)) {
    list->ResolveQueryData(heap_of(query), query.type, query.indices.first, 1, result.get(), 0);
    batch.kept.push_back(result);
  }
}

void SplitQueries::resume(ID3D12GraphicsCommandList* list, std::span<const Queries> open) {
  for (const Queries& query : open) {
    if (heap_of(query)) list->BeginQuery(heap_of(query), query.type, query.indices.first);
  }
}

// Every result is a row of 64-bit counts.
void SplitQueries::add_up() {
  const std::vector<Queries> parts = std::exchange(parts_, {});
  if (!parts.empty()) host_.wait_for_batches();
  for (const auto& [query, result] : std::views::zip(parts, results_)) {
    const Bytes bytes = read_mapped(result.get(), 0, query_bytes(query.type));
    std::vector<uint64_t>& sums = host_.query_sums()[slot_of(query)];
    sums.resize(bytes.size() / sizeof(uint64_t));
    ByteReader counts(bytes);
    for (uint64_t& sum : sums) {
      const auto count = counts.get<uint64_t>();
      sum = query.type == D3D12_QUERY_TYPE_BINARY_OCCLUSION ? std::max(sum, count) : sum + count;
    }
  }
}

void SplitQueries::resolve(ID3D12GraphicsCommandList* list, const api::list::ResolveQueryData& call,
                           ObjectId heap, Transfers& transfers, Predication& predication) {
  const uint64_t size = query_bytes(call.Type);
  const auto offset_of = [&](uint64_t index) {
    return call.AlignedDestinationBufferOffset + (index - call.StartIndex) * size;
  };
  Range rest{call.StartIndex, uint64_t{call.StartIndex} + call.NumQueries};
  const auto resolve_up_to = [&](uint64_t end) {
    if (rest.first < end) {
      list->ResolveQueryData(call.pQueryHeap, call.Type, rest.first, end - rest.first,
                             call.pDestinationBuffer, offset_of(rest.first));
    }
    rest.first = end + 1;
  };
  // Unlike a resolve, a copy is predicated.
  predication.suspend(list);
  for (const auto& [slot, sums] : sums_among(host_.query_sums(), heap, rest)) {
    resolve_up_to(slot.second);
    const ByteView bytes = view_bytes(sums.data(), sums.size() * sizeof(uint64_t));
    transfers.write(list, call.pDestinationBuffer,
                    {.first = offset_of(slot.second), .count = bytes.size()}, bytes);
  }
  predication.resume(list);
  resolve_up_to(rest.end);
}

}  // namespace fp

#include "d3d12/record/call_queries.h"

#include <bit>
#include <cstring>

namespace fp::record {
namespace {

using Statistics = D3D12_QUERY_DATA_PIPELINE_STATISTICS;

template <class T>
std::vector<T> results_in(ID3D12Resource* buffer, uint64_t offset, size_t count) {
  std::vector<T> all(count);
  if (count > 0)
    std::memcpy(all.data(), read_mapped(buffer, offset, count * sizeof(T)).data(),
                count * sizeof(T));
  return all;
}

}  // namespace

CallQueries::CallQueries(const Gpu& gpu, D3D12_COMMAND_LIST_TYPE type, uint32_t calls)
    : type_(type), capacity_(std::bit_ceil(calls)), resolver_(gpu, type) {
  const auto make_heap = [&](const D3D12_QUERY_HEAP_DESC& desc) {
    return gpu.make<ID3D12QueryHeap>("making a heap of queries", [&](REFIID iid, void** out) {
      return gpu.device()->CreateQueryHeap(&desc, iid, out);
    });
  };
  timestamps_ = make_heap({D3D12_QUERY_HEAP_TYPE_TIMESTAMP, 2 * capacity_});
  if (type == D3D12_COMMAND_LIST_TYPE_DIRECT)
    statistics_ = make_heap({D3D12_QUERY_HEAP_TYPE_PIPELINE_STATISTICS, capacity_});
  results_ = gpu.make_buffer(D3D12_HEAP_TYPE_READBACK,
                             statistics_offset() + capacity_ * sizeof(Statistics));
}

bool CallQueries::begin(ID3D12GraphicsCommandList* list, bool may_count) {
  const bool counts = may_count && statistics_;
  if (counts) list->BeginQuery(statistics_.get(), D3D12_QUERY_TYPE_PIPELINE_STATISTICS, counted_);
  list->EndQuery(timestamps_.get(), D3D12_QUERY_TYPE_TIMESTAMP, 2 * timed_);
  return counts;
}

void CallQueries::end(ID3D12GraphicsCommandList* list, bool counts) {
  list->EndQuery(timestamps_.get(), D3D12_QUERY_TYPE_TIMESTAMP, 2 * timed_++ + 1);
  if (counts) list->EndQuery(statistics_.get(), D3D12_QUERY_TYPE_PIPELINE_STATISTICS, counted_++);
}

ID3D12CommandList* CallQueries::resolving_list() {
  ID3D12GraphicsCommandList* const list = resolver_.list.get();
  if (std::exchange(has_resolved_, true)) {
    check(resolver_.allocator->Reset(), "resetting a command allocator");
    check(list->Reset(resolver_.allocator.get(), nullptr), "resetting a command list");
  }
  list->ResolveQueryData(timestamps_.get(), D3D12_QUERY_TYPE_TIMESTAMP, 0, 2 * timed_,
                         results_.get(), 0);
  if (counted_ > 0) {
    list->ResolveQueryData(statistics_.get(), D3D12_QUERY_TYPE_PIPELINE_STATISTICS, 0, counted_,
                           results_.get(), statistics_offset());
  }
  check(list->Close(), "closing a command list");
  return list;
}

std::vector<uint64_t> CallQueries::ticks() const {
  return results_in<uint64_t>(results_.get(), 0, size_t{2} * timed_);
}

std::vector<Statistics> CallQueries::statistics() const {
  return results_in<Statistics>(results_.get(), statistics_offset(), counted_);
}

}  // namespace fp::record

#include "d3d12/record/stopwatch.h"

#include <cmath>
#include <cstring>

namespace fp::record {
namespace {

using Ticks = std::array<uint64_t, 2>;

}  // namespace

Stopwatch::Stopwatch(const Gpu& gpu, ID3D12CommandQueue* queue, ID3D12GraphicsCommandList* list)
    : ticks_(gpu.make_buffer(D3D12_HEAP_TYPE_READBACK, sizeof(Ticks))) {
  const D3D12_QUERY_HEAP_DESC desc{D3D12_QUERY_HEAP_TYPE_TIMESTAMP, 2};
  heap_ = gpu.make<ID3D12QueryHeap>("making a heap for timestamps", [&](REFIID iid, void** out) {
    return gpu.device()->CreateQueryHeap(&desc, iid, out);
  });
  if (FAILED(queue->GetTimestampFrequency(&frequency_))) frequency_ = 0;
  list->EndQuery(heap_.get(), D3D12_QUERY_TYPE_TIMESTAMP, 0);
}

void Stopwatch::stop(ID3D12GraphicsCommandList* list) const {
  list->EndQuery(heap_.get(), D3D12_QUERY_TYPE_TIMESTAMP, 1);
  list->ResolveQueryData(heap_.get(), D3D12_QUERY_TYPE_TIMESTAMP, 0, 2, ticks_.get(), 0);
}

std::optional<uint64_t> Stopwatch::nanoseconds() const {
  Ticks ticks{};
  std::memcpy(ticks.data(), read_mapped(ticks_.get(), 0, sizeof ticks).data(), sizeof ticks);
  if (frequency_ == 0 || ticks[1] == 0 || ticks[1] < ticks[0]) return std::nullopt;
  return std::llround(static_cast<double>(ticks[1] - ticks[0]) * 1e9 /
                      static_cast<double>(frequency_));
}

}  // namespace fp::record

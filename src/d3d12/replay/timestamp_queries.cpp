#include "d3d12/replay/timestamp_queries.h"

#include <bit>
#include <cmath>

#include "base/error.h"

namespace fp {
namespace {

bool copy_queues_have_timestamps(ID3D12Device* device) {
  D3D12_FEATURE_DATA_D3D12_OPTIONS3 options{};
  device->CheckFeatureSupport(D3D12_FEATURE_D3D12_OPTIONS3, &options, sizeof options);
  return options.CopyQueueTimestampQueriesSupported;
}

}  // namespace

TimestampQueries::TimestampQueries(ID3D12Device* device, D3D12_COMMAND_LIST_TYPE type)
    : gpu_(device, hidden_), type_(type) {
  check(device->CreateFence(0, D3D12_FENCE_FLAG_NONE, fence_.iid(), fence_.out()),
        "making a fence");
}

bool TimestampQueries::start(ID3D12CommandQueue* queue, uint32_t count) {
  written_ = 0;
  const bool copies = type_ == D3D12_COMMAND_LIST_TYPE_COPY;
  if (copies && !copy_queues_have_timestamps(gpu_.device())) return false;
  if (FAILED(queue->GetTimestampFrequency(&frequency_)) || frequency_ == 0) return false;
  if (count <= capacity_) return true;

  const D3D12_QUERY_HEAP_DESC desc{
      copies ? D3D12_QUERY_HEAP_TYPE_COPY_QUEUE_TIMESTAMP : D3D12_QUERY_HEAP_TYPE_TIMESTAMP,
      std::bit_ceil(count)};
  Com<ID3D12QueryHeap> heap;
  const HRESULT made = gpu_.device()->CreateQueryHeap(&desc, heap.iid(), heap.out());
  // vkd3d reports timestamps for copy queues, but has no heap for them.
  if (copies && FAILED(made)) return false;
  check(made, "making a heap for timestamps");
  heap_ = heap;
  results_ = gpu_.make_buffer(D3D12_HEAP_TYPE_READBACK, desc.Count * sizeof(uint64_t));
  capacity_ = desc.Count;
  return true;
}

void TimestampQueries::write_next(ID3D12GraphicsCommandList* list) {
  list->EndQuery(heap_.get(), D3D12_QUERY_TYPE_TIMESTAMP, written_++);
}

std::vector<int64_t> TimestampQueries::read(ID3D12CommandQueue* queue, std::chrono::seconds limit) {
  if (written_ == 0) return {};
  const OwnList own(gpu_, type_);
  own.list->ResolveQueryData(heap_.get(), D3D12_QUERY_TYPE_TIMESTAMP, 0, written_, results_.get(),
                             0);
  check(own.list->Close(), "closing a command list");
  ID3D12CommandList* const list = own.list.get();
  queue->ExecuteCommandLists(1, &list);
  check(queue->Signal(fence_.get(), ++reads_), "signalling a fence");
  if (!wait_for_fence(fence_.get(), reads_, limit))
    runtime_failed("the GPU did not hand over its timestamps within {} s", limit.count());
  check(gpu_.device()->GetDeviceRemovedReason(), "reading timestamps");

  const D3D12_RANGE all{0, written_ * sizeof(uint64_t)};
  const std::span ticks(reinterpret_cast<const uint64_t*>(map_buffer(results_.get(), &all)),
                        written_);
  std::vector<int64_t> times;
  for (const uint64_t tick : ticks) {
    const auto elapsed = static_cast<double>(static_cast<int64_t>(tick - ticks[0]));
    times.push_back(std::llround(elapsed * 1e9 / static_cast<double>(frequency_)));
  }
  const D3D12_RANGE nothing{};
  results_->Unmap(0, &nothing);
  return times;
}

}  // namespace fp

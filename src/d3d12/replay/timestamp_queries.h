// The timestamps of one submission at a time, on queues of one type.
#pragma once

#include <vector>

#include "d3d12/player/gpu.h"

namespace fp {

class TimestampQueries {
 public:
  TimestampQueries(ID3D12Device* device, D3D12_COMMAND_LIST_TYPE type);

  // Makes room for a submission's timestamps. False if the queue has none.
  bool start(ID3D12CommandQueue* queue, uint32_t count);
  void write_next(ID3D12GraphicsCommandList* list);
  uint32_t written() const { return written_; }

  // Once the submission has finished: nanoseconds since its first timestamp.
  std::vector<int64_t> read(ID3D12CommandQueue* queue, std::chrono::seconds limit);

 private:
  HiddenReferences hidden_{0};
  Gpu gpu_;
  D3D12_COMMAND_LIST_TYPE type_;
  Com<ID3D12Fence> fence_;
  uint64_t reads_ = 0;
  Com<ID3D12QueryHeap> heap_;
  Owned<ID3D12Resource> results_;
  uint32_t capacity_ = 0;
  uint32_t written_ = 0;
  UINT64 frequency_ = 0;
};

}  // namespace fp

// The queries around the draws and dispatches of one submission, for the profile.
#pragma once

#include "d3d12/player/gpu.h"

namespace fp::record {

// It serves again once its results have been read. It must live until the GPU is done with it.
class CallQueries {
 public:
  // Only direct lists can count invocations. Throws an Error if the runtime fails.
  CallQueries(const Gpu& gpu, D3D12_COMMAND_LIST_TYPE type, uint32_t calls);

  bool serves(D3D12_COMMAND_LIST_TYPE type, uint32_t calls) const {
    return type == type_ && calls <= capacity_;
  }
  void clear() { timed_ = counted_ = 0; }

  // Around one call. Gives whether its invocations are counted.
  bool begin(ID3D12GraphicsCommandList* list, bool may_count);
  void end(ID3D12GraphicsCommandList* list, bool counts);
  // A list to submit behind those. On them, a resolve would be subject to the program's predicate.
  ID3D12CommandList* resolving_list();

  // Once that has run: two for each call, and one for each that was counted.
  std::vector<uint64_t> ticks() const;
  std::vector<D3D12_QUERY_DATA_PIPELINE_STATISTICS> statistics() const;

 private:
  uint64_t statistics_offset() const { return uint64_t{capacity_} * 2 * sizeof(uint64_t); }

  D3D12_COMMAND_LIST_TYPE type_;
  uint32_t capacity_;
  Owned<ID3D12QueryHeap> timestamps_, statistics_;
  Owned<ID3D12Resource> results_;
  OwnList resolver_;
  bool has_resolved_ = false;
  uint32_t timed_ = 0;
  uint32_t counted_ = 0;
};

}  // namespace fp::record

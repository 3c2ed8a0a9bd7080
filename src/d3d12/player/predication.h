// Suspends a list's predication around the tool's copies, and keeps the value that it first read.
#pragma once

#include "d3d12/api/calls.h"
#include "d3d12/plan/plan.h"
#include "d3d12/player/gpu.h"

namespace fp {

class Predication {
 public:
  explicit Predication(const Gpu& gpu) : gpu_(&gpu) {}

  // Runs the program's call, on the GPU's own copy of the value if `copy` is given.
  void set(ID3D12GraphicsCommandList* list, const api::list::SetPredication& call,
           const Copy* copy);
  // The list ended, or its state was cleared.
  void forget() { current_ = {}; }

  void suspend(ID3D12GraphicsCommandList* list) const;
  void resume(ID3D12GraphicsCommandList* list);
  // The submission was split.
  void decayed() { values_state_ = D3D12_RESOURCE_STATE_COMMON; }

  // It must live as long as the lists do.
  std::shared_ptr<void> values() const { return buffers_; }

 private:
  void move_values(ID3D12GraphicsCommandList* list, D3D12_RESOURCE_STATES state);

  using Buffers = std::vector<Owned<ID3D12Resource>>;

  const Gpu* gpu_;
  std::shared_ptr<Buffers> buffers_ = std::make_shared<Buffers>();
  Owned<ID3D12Resource> values_;  // The latest of them.
  D3D12_RESOURCE_STATES values_state_ = D3D12_RESOURCE_STATE_COMMON;
  uint64_t used_ = 0;
  api::list::SetPredication current_{};
};

}  // namespace fp

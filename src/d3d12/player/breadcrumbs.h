// Marks how far the GPU has come in one submission, in memory that the CPU can read at any time.
#pragma once

#include <map>

#include "d3d12/interpret/action.h"
#include "d3d12/player/gpu.h"

namespace fp {

// It must live until the GPU is done with the submission.
class Breadcrumbs {
 public:
  Breadcrumbs(const Gpu& gpu, D3D12_COMMAND_LIST_TYPE type);

  // After each call that went on the list.
  void mark(ID3D12GraphicsCommandList* list, const Action& action);

  // These two are safe on any thread.
  uint32_t finished_calls() const { return *mark_; }
  ID3D12Device* device() const { return gpu_.device(); }

 private:
  void copy_mark(ID3D12GraphicsCommandList* list, uint32_t value);

  Gpu gpu_;
  Owned<ID3D12Resource> buffer_;
  volatile uint32_t* mark_ = nullptr;
  bool immediate_ = false;
  // For a runtime that lacks WriteBufferImmediate: runs of numbers to copy from, by their first.
  std::map<uint32_t, Owned<ID3D12Resource>> numbers_;
};

}  // namespace fp

// The tool's own command lists. A driver makes one slowly, so each serves again once it has run.
#pragma once

#include <map>
#include <mutex>

#include "d3d12/player/gpu.h"

namespace fp {

// Safe on any thread. It must outlive what close() gives.
class ListPool {
 public:
  explicit ListPool(const Gpu& gpu) : gpu_(gpu) {}

  std::shared_ptr<OwnList> open(D3D12_COMMAND_LIST_TYPE type);
  // Drop the result only once the GPU is done with the list.
  std::shared_ptr<void> close(std::shared_ptr<OwnList> list, D3D12_COMMAND_LIST_TYPE type);

 private:
  const Gpu& gpu_;
  std::mutex mutex_;
  std::map<D3D12_COMMAND_LIST_TYPE, std::vector<std::shared_ptr<OwnList>>> unused_;
};

}  // namespace fp

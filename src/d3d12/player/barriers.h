// Gathers transitions into one call of ResourceBarrier.
#pragma once

#include <set>
#include <vector>

#include "base/hash.h"
#include "d3d12/api/direct3d.h"

namespace fp {

class Barriers {
 public:
  // Only the first transition of a subresource counts, since several regions may lie in one.
  void add(ID3D12Resource* resource, uint32_t subresource, D3D12_RESOURCE_STATES from,
           D3D12_RESOURCE_STATES to,
           D3D12_RESOURCE_BARRIER_FLAGS flags = D3D12_RESOURCE_BARRIER_FLAG_NONE) {
    if (from == to || !seen_.emplace(resource, subresource).second) return;
    barriers_.push_back({.Type = D3D12_RESOURCE_BARRIER_TYPE_TRANSITION,
                         .Flags = flags,
                         .Transition = {resource, subresource, from, to}});
  }

  void flush(ID3D12GraphicsCommandList* list) {
    if (!barriers_.empty())
      list->ResourceBarrier(static_cast<UINT>(barriers_.size()), barriers_.data());
    barriers_.clear();
    seen_.clear();
  }

 private:
  std::vector<D3D12_RESOURCE_BARRIER> barriers_;
  std::set<std::pair<ID3D12Resource*, uint32_t>> seen_;
};

}  // namespace fp

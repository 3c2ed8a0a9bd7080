// Makes a capture's heaps and resources again.
#pragma once

#include <map>
#include <set>

#include "d3d12/api/com.h"
#include "d3d12/plan/steps.h"

namespace fp {

// A placed buffer keeps its heap and offset, so that overlapping buffers share their bytes. So does
// a texture among `overlapping`, if this driver needs no more room for it than the captured one.
class ReplayedMemory {
 public:
  ReplayedMemory(ID3D12Device* device, std::set<ObjectId> overlapping);

  void add(const steps::Heap& body) { heaps_[body.id].desc = body.desc; }
  void forget(ObjectId heap) { heaps_.erase(heap); }

  // The one that stands for a captured heap, for a resource of this sort.
  ID3D12Heap* heap(ObjectId id, const D3D12_RESOURCE_DESC& resource);

  // Null unless it is such a texture. It is made in its captured state, since a barrier on it could
  // spoil what another resource holds there.
  Com<IUnknown> place_texture(const steps::Resource& body);
  HRESULT create(const ResourceInfo& info, D3D12_RESOURCE_STATES state, void** out);

 private:
  struct Heap {
    D3D12_HEAP_DESC desc{};
    std::map<D3D12_HEAP_FLAGS, Com<ID3D12Heap>> made;
  };

  Heap& captured_heap(ObjectId id);

  ID3D12Device* device_;
  std::set<ObjectId> overlapping_;
  bool mixes_resources_ = false;  // In one heap.
  std::map<ObjectId, Heap> heaps_;
};

}  // namespace fp

// Turns taped calls into calls that a real list can take.
#pragma once

#include <array>
#include <vector>

#include "d3d12/api/call.h"
#include "d3d12/player/gpu.h"

namespace fp {

// The CPU descriptors that a tape names may have changed since, so each view is made again in a
// heap of the tool's own.
class CallTranslator : private api::Translator {
 public:
  explicit CallTranslator(const Gpu& gpu) : gpu_(gpu) {}
  // Otherwise each is made when it is first needed. After this it works when no object can be made.
  void make_heaps();

  // Null for a view, and for a call that names something that is gone. Valid until the next one.
  const api::Call* translate(ByteReader& in, api::Translator& source);
  const api::Call* translate(ByteView encoded, api::Translator& source) {
    ByteReader in(encoded);
    return translate(in, source);
  }
  // The call that the latest views stood before will not come.
  void forget_views() { views_.clear(); }

 private:
  struct Heap {
    Owned<ID3D12DescriptorHeap> heap;
    D3D12_CPU_DESCRIPTOR_HANDLE start{};
    uint32_t increment = 0;
  };

  void* object(ObjectId id) override;
  uint64_t address(uint64_t address) override { return source_->address(address); }
  uint64_t gpu_handle(uint64_t handle) override;
  uint64_t cpu_handle(uint64_t handle) override;

  const Heap& heap_for(DescriptorKind kind);
  void add_view(const api::View& view);
  void drop_dead_barriers();
  void drop_dead_enhanced_barriers();

  const Gpu& gpu_;
  api::Translator* source_ = nullptr;
  api::CallArena arena_;
  api::Call call_;
  bool lacks_something_ = false;
  std::array<Heap, D3D12_DESCRIPTOR_HEAP_TYPE_NUM_TYPES> heaps_;
  std::vector<std::pair<uint64_t, uint64_t>> views_;  // A taped handle, and ours.
};

}  // namespace fp

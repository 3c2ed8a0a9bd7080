// Two buffers on the GPU, and the shader that finds where they differ.
#pragma once

#include "d3d12/player/gpu.h"
#include "model/range_map.h"

namespace fp {

// Serves one submission at a time.
class Sieve {
 public:
  // Each buffer holds `size` bytes, a whole number of grains.
  Sieve(const Gpu& gpu, uint64_t size);

  uint64_t size() const { return size_; }
  ID3D12Resource* before() const { return before_.get(); }
  ID3D12Resource* after() const { return after_.get(); }

  // Compares their first bytes, on a list that is submitted alone.
  void compare(ID3D12GraphicsCommandList* list, uint64_t bytes);
  // Once that has run. Throws an Error if it has not.
  void read_marks();
  // From the first grain that differs to the last, counted from the start of `bytes`.
  Range differing(Range bytes) const;

 private:
  uint64_t size_;
  Owned<ID3D12RootSignature> root_signature_;
  Owned<ID3D12PipelineState> pipeline_;
  Owned<ID3D12Resource> before_, after_, readback_;
  uint32_t mark_ = 0;
  std::vector<uint32_t> marks_;
};

}  // namespace fp

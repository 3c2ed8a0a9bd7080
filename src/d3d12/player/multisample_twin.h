// A texture of the tool's own that stands in for one subresource of a multisampled texture.
#pragma once

#include "d3d12/player/gpu.h"
#include "d3d12/player/multisample_format.h"
#include "d3d12/player/shader_view_pool.h"

namespace fp {

void transition(ID3D12GraphicsCommandList* list, ID3D12Resource* resource,
                D3D12_RESOURCE_STATES before, D3D12_RESOURCE_STATES after);

class Twin {
 public:
  // Takes the size and the samples from `original`. It starts in COPY_DEST.
  Twin(const Gpu& gpu, const D3D12_RESOURCE_DESC& original, const TwinFormat& format);

  ID3D12Resource* texture() const { return texture_.get(); }

  void make_shader_view(const Gpu& gpu, const TwinFormat& format, ShaderViewPool& pool);
  ID3D12DescriptorHeap* shader_heap() const { return shader_view_->heap; }
  D3D12_GPU_DESCRIPTOR_HANDLE shader_view() const { return shader_view_->gpu; }

  // A render target view or a depth-stencil view, as its format demands.
  void make_target_view(const Gpu& gpu, const TwinFormat& format,
                        D3D12_DSV_FLAGS flags = D3D12_DSV_FLAG_NONE);
  D3D12_CPU_DESCRIPTOR_HANDLE target_view() const;

  // Calls come in the order in which they will run.
  void move_to(ID3D12GraphicsCommandList* list, D3D12_RESOURCE_STATES state);

 private:
  Owned<ID3D12Resource> texture_;
  std::shared_ptr<const ShaderViewPool::Slot> shader_view_;
  Owned<ID3D12DescriptorHeap> target_heap_;
  D3D12_RESOURCE_STATES state_ = D3D12_RESOURCE_STATE_COPY_DEST;
};

}  // namespace fp

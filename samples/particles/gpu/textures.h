// Makes textures with their views. Between passes, every texture rests as a shader resource.
#pragma once

#include "gpu/device.h"

namespace particles {

inline constexpr DXGI_FORMAT kHdrFormat = DXGI_FORMAT_R16G16B16A16_FLOAT;
inline constexpr DXGI_FORMAT kDepthFormat = DXGI_FORMAT_D32_FLOAT;

struct Texture {
  Resource resource;
  Size size;
  D3D12_RESOURCE_STATES resting_state = D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE;
  D3D12_CPU_DESCRIPTOR_HANDLE target_view{};
  D3D12_GPU_DESCRIPTOR_HANDLE shader_view{};
};

// Descriptors that last as long as the heap.
class DescriptorHeap {
 public:
  DescriptorHeap(const Device& device, const std::string& name, D3D12_DESCRIPTOR_HEAP_TYPE type);

  D3D12_CPU_DESCRIPTOR_HANDLE take();
  [[nodiscard]] D3D12_GPU_DESCRIPTOR_HANDLE on_gpu(D3D12_CPU_DESCRIPTOR_HANDLE handle) const;
  [[nodiscard]] ID3D12DescriptorHeap* get() const { return heap_.Get(); }

 private:
  ComPtr<ID3D12DescriptorHeap> heap_;
  D3D12_CPU_DESCRIPTOR_HANDLE cpu_start_{};
  D3D12_GPU_DESCRIPTOR_HANDLE gpu_start_{};
  size_t stride_;
  size_t taken_ = 0;
};

class TextureMaker {
 public:
  explicit TextureMaker(Device& device);

  Texture hdr_target(const std::string& name, Size size);
  Texture depth_target(const std::string& name, Size size);
  Texture back_buffer(UINT index);
  // Records the upload of tightly packed RGBA8 texels. The width is a multiple of 64.
  Texture image(const std::string& name, Size size, std::span<const std::byte> texels);

  [[nodiscard]] ID3D12DescriptorHeap* shader_heap() const { return shader_views_.get(); }

 private:
  Texture readable(Resource resource, Size size, DXGI_FORMAT format);

  Device& device_;
  DescriptorHeap shader_views_, colour_views_, depth_views_;
};

// While it lives, draws go to these targets. Either may be null.
class DrawingTo {
 public:
  DrawingTo(CommandList& list, const Texture* colour, const Texture* depth = nullptr);
  ~DrawingTo();
  DrawingTo(const DrawingTo&) = delete;
  DrawingTo& operator=(const DrawingTo&) = delete;

 private:
  CommandList& list_;
  const Texture *colour_, *depth_;
};

}  // namespace particles

// The device, its queue and swap chain, and the ring of three frames that may be in flight.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "gpu/direct3d.h"
#include "gpu/window.h"

namespace particles {

inline constexpr DXGI_FORMAT kBackBufferFormat = DXGI_FORMAT_R8G8B8A8_UNORM;

// Bytes in the upload ring, which last until the GPU has finished the frame.
struct Upload {
  ID3D12Resource* buffer = nullptr;
  uint64_t offset = 0;

  [[nodiscard]] D3D12_GPU_VIRTUAL_ADDRESS address() const {
    return buffer->GetGPUVirtualAddress() + offset;
  }
};

class Device {
 public:
  static constexpr UINT kFramesInFlight = 3;

  Device(HWND window, Size size);

  ID3D12Device* operator->() const { return device_.Get(); }
  [[nodiscard]] CommandList& list() const { return *list_.Get(); }
  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] Resource back_buffer(UINT index) const;
  [[nodiscard]] UINT back_buffer_index() const { return swap_chain_->GetCurrentBackBufferIndex(); }

  // Waits until the oldest frame's memory is free, and opens the list.
  void begin_frame();
  void submit();
  void present();
  // Also returns when the device is lost, so destructors may call it.
  void wait_until_idle() const { wait_for(submitted_); }

  Upload upload(std::span<const std::byte> bytes, uint64_t alignment);
  template <typename T>
  D3D12_GPU_VIRTUAL_ADDRESS upload_constants(const T& value) {
    return upload(std::as_bytes(std::span(&value, 1)),
                  D3D12_CONSTANT_BUFFER_DATA_PLACEMENT_ALIGNMENT)
        .address();
  }

  // Releases the object once the GPU has finished the frame that is being recorded.
  void retire(ComPtr<IUnknown> object) { frame().retired.push_back(std::move(object)); }

  // In the state that its kind of heap starts in.
  [[nodiscard]] Resource make_buffer(const std::string& name, uint64_t size, D3D12_HEAP_TYPE heap,
                                     D3D12_RESOURCE_FLAGS flags = D3D12_RESOURCE_FLAG_NONE) const;
  [[nodiscard]] Resource make_resource(const std::string& name, const D3D12_RESOURCE_DESC& desc,
                                       D3D12_HEAP_TYPE heap, D3D12_RESOURCE_STATES state,
                                       const D3D12_CLEAR_VALUE* clear = nullptr) const;

 private:
  struct Frame {
    ComPtr<ID3D12CommandAllocator> allocator;
    Resource uploads;
    std::byte* mapped = nullptr;
    uint64_t uploaded = 0;
    uint64_t fence_value = 0;
    std::vector<ComPtr<IUnknown>> retired;
  };

  void make_swap_chain(HWND window);
  void make_frames();
  void wait_for(uint64_t fence_value) const;
  Frame& frame() { return frames_[submitted_ % kFramesInFlight]; }

  Size size_;
  ComPtr<IDXGIFactory4> factory_;  // Outlives the device: Wine may unload Vulkan with it.
  ComPtr<ID3D12Device> device_;
  ComPtr<ID3D12CommandQueue> queue_;
  ComPtr<IDXGISwapChain3> swap_chain_;
  ComPtr<ID3D12Fence> fence_;
  std::array<Frame, kFramesInFlight> frames_;
  ComPtr<CommandList> list_;
  uint64_t submitted_ = 0;
};

}  // namespace particles

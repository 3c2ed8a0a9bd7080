#include "gpu/device.h"

#include <algorithm>
#include <stdexcept>

namespace particles {
namespace {

constexpr uint64_t kUploadBytesPerFrame = 512 << 10;

}  // namespace

Device::Device(HWND window, Size size) : size_(size) {
  check(CreateDXGIFactory1(IID_PPV_ARGS(&factory_)), "start DXGI");
  check(D3D12CreateDevice(nullptr, D3D_FEATURE_LEVEL_11_0, IID_PPV_ARGS(&device_)),
        "create a Direct3D 12 device");
  const D3D12_COMMAND_QUEUE_DESC queue{.Type = D3D12_COMMAND_LIST_TYPE_DIRECT};
  check(device_->CreateCommandQueue(&queue, IID_PPV_ARGS(&queue_)), "create a queue");
  set_name(queue_.Get(), "Main queue");
  check(device_->CreateFence(0, D3D12_FENCE_FLAG_NONE, IID_PPV_ARGS(&fence_)), "create a fence");
  set_name(fence_.Get(), "Frame fence");
  make_swap_chain(window);
  make_frames();
}

void Device::make_swap_chain(HWND window) {
  const DXGI_SWAP_CHAIN_DESC1 desc{.Width = size_.width,
                                   .Height = size_.height,
                                   .Format = kBackBufferFormat,
                                   .SampleDesc = {.Count = 1},
                                   .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                   .BufferCount = kFramesInFlight,
                                   .SwapEffect = DXGI_SWAP_EFFECT_FLIP_DISCARD};
  ComPtr<IDXGISwapChain1> created;
  check(factory_->CreateSwapChainForHwnd(queue_.Get(), window, &desc, nullptr, nullptr, &created),
        "create a swap chain");
  check(created.As(&swap_chain_), "get IDXGISwapChain3");
  factory_->MakeWindowAssociation(window, DXGI_MWA_NO_ALT_ENTER);
}

void Device::make_frames() {
  for (UINT index = 0; index < kFramesInFlight; ++index) {
    Frame& made = frames_[index];
    check(device_->CreateCommandAllocator(D3D12_COMMAND_LIST_TYPE_DIRECT,
                                          IID_PPV_ARGS(&made.allocator)),
          "create a command allocator");
    set_name(made.allocator.Get(), "Allocator " + std::to_string(index));
    made.uploads = make_buffer("Upload ring " + std::to_string(index), kUploadBytesPerFrame,
                               D3D12_HEAP_TYPE_UPLOAD);
    const D3D12_RANGE nothing_read{};
    check(made.uploads->Map(0, &nothing_read, reinterpret_cast<void**>(&made.mapped)),
          "map the upload ring");
  }
  check(device_->CreateCommandList(0, D3D12_COMMAND_LIST_TYPE_DIRECT, frames_[0].allocator.Get(),
                                   nullptr, IID_PPV_ARGS(&list_)),
        "create a command list");
  set_name(list_.Get(), "Frame commands");
  check(list_->Close(), "close the command list");
}

Resource Device::back_buffer(UINT index) const {
  Resource buffer;
  check(swap_chain_->GetBuffer(index, IID_PPV_ARGS(&buffer)), "get a back buffer");
  return buffer;
}

void Device::begin_frame() {
  wait_for(frame().fence_value);
  frame().retired.clear();
  frame().uploaded = 0;
  check(frame().allocator->Reset(), "reset a command allocator");
  check(list_->Reset(frame().allocator.Get(), nullptr), "reset the command list");
}

void Device::submit() {
  check(list_->Close(), "close the command list");
  ID3D12CommandList* const list = list_.Get();
  queue_->ExecuteCommandLists(1, &list);
  check(queue_->Signal(fence_.Get(), submitted_ + 1), "signal the frame's fence");
  frame().fence_value = submitted_ + 1;
  ++submitted_;
}

void Device::present() { check(swap_chain_->Present(1, 0), "present the frame"); }

void Device::wait_for(uint64_t fence_value) const {
  // Without an event, the call itself waits.
  if (fence_->GetCompletedValue() < fence_value) fence_->SetEventOnCompletion(fence_value, nullptr);
}

Upload Device::upload(std::span<const std::byte> bytes, uint64_t alignment) {
  const uint64_t offset = (frame().uploaded + alignment - 1) / alignment * alignment;
  if (offset + bytes.size() > kUploadBytesPerFrame) {
    throw std::logic_error("the upload ring is full; raise kUploadBytesPerFrame");
  }
  std::ranges::copy(bytes, frame().mapped + offset);
  frame().uploaded = offset + bytes.size();
  return {frame().uploads.Get(), offset};
}

Resource Device::make_buffer(const std::string& name, uint64_t size, D3D12_HEAP_TYPE heap,
                             D3D12_RESOURCE_FLAGS flags) const {
  D3D12_RESOURCE_STATES state = D3D12_RESOURCE_STATE_COMMON;
  if (heap == D3D12_HEAP_TYPE_UPLOAD) state = D3D12_RESOURCE_STATE_GENERIC_READ;
  if (heap == D3D12_HEAP_TYPE_READBACK) state = D3D12_RESOURCE_STATE_COPY_DEST;
  return make_resource(name, CD3DX12_RESOURCE_DESC::Buffer(size, flags), heap, state);
}

Resource Device::make_resource(const std::string& name, const D3D12_RESOURCE_DESC& desc,
                               D3D12_HEAP_TYPE heap, D3D12_RESOURCE_STATES state,
                               const D3D12_CLEAR_VALUE* clear) const {
  const CD3DX12_HEAP_PROPERTIES properties(heap);
  Resource resource;
  check(device_->CreateCommittedResource(&properties, D3D12_HEAP_FLAG_NONE, &desc, state, clear,
                                         IID_PPV_ARGS(&resource)),
        "create '" + name + "'");
  set_name(resource.Get(), name);
  return resource;
}

}  // namespace particles

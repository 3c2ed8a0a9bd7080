// A device and windows whose back buffers are cleared to one colour.
#pragma once

// clang-format off
#include "d3d12/api/com.h"
#include <dxgi1_4.h>
// clang-format on

#include <cstdio>
#include <cstdlib>
#include <source_location>

using fp::Com;

inline void must(HRESULT result, std::source_location at = std::source_location::current()) {
  if (SUCCEEDED(result)) return;
  std::fprintf(stderr, "%s:%u failed with %#lx\n", at.file_name(), at.line(), result);
  std::exit(1);
}

struct Scene {
  Com<IDXGIFactory2> factory;
  Com<ID3D12Device> device;
  Com<ID3D12CommandQueue> queue;

  Scene(PFN_D3D12_CREATE_DEVICE create_device, decltype(&CreateDXGIFactory1) create_factory) {
    must(create_factory(factory.iid(), factory.out()));
    must(create_device(nullptr, D3D_FEATURE_LEVEL_11_0, device.iid(), device.out()));
    const D3D12_COMMAND_QUEUE_DESC direct{};
    must(device->CreateCommandQueue(&direct, queue.iid(), queue.out()));
  }

  Com<IDXGISwapChain3> open_window() const {
    const HWND window = CreateWindowW(L"static", L"test", WS_POPUP | WS_VISIBLE, 0, 0, 64, 64,
                                      nullptr, nullptr, nullptr, nullptr);
    SetForegroundWindow(window);
    const DXGI_SWAP_CHAIN_DESC1 description{.Width = 8,
                                            .Height = 8,
                                            .Format = DXGI_FORMAT_R8G8B8A8_UNORM,
                                            .SampleDesc = {1, 0},
                                            .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                            .BufferCount = 2,
                                            .SwapEffect = DXGI_SWAP_EFFECT_FLIP_DISCARD};
    Com<IDXGISwapChain1> chain;
    must(factory->CreateSwapChainForHwnd(queue.get(), window, &description, nullptr, nullptr,
                                         reinterpret_cast<IDXGISwapChain1**>(chain.out())));
    return fp::query<IDXGISwapChain3>(chain.get());
  }

  void wait() const {
    Com<ID3D12Fence> fence;
    must(device->CreateFence(0, D3D12_FENCE_FLAG_NONE, fence.iid(), fence.out()));
    must(queue->Signal(fence.get(), 1));
    const HANDLE event = CreateEventW(nullptr, FALSE, FALSE, nullptr);
    must(fence->SetEventOnCompletion(1, event));
    WaitForSingleObject(event, INFINITE);
    CloseHandle(event);
  }

  // Clears the current back buffer, or its first texel, to (red, green, 0, 255).
  void clear(IDXGISwapChain3* chain, int red, int green, bool first_texel = false) const {
    Com<ID3D12Resource> buffer;
    must(chain->GetBuffer(chain->GetCurrentBackBufferIndex(), buffer.iid(), buffer.out()));
    Com<ID3D12DescriptorHeap> heap;
    const D3D12_DESCRIPTOR_HEAP_DESC one_view{D3D12_DESCRIPTOR_HEAP_TYPE_RTV, 1};
    must(device->CreateDescriptorHeap(&one_view, heap.iid(), heap.out()));
    D3D12_CPU_DESCRIPTOR_HANDLE view{};
    heap->GetCPUDescriptorHandleForHeapStart(&view);
    device->CreateRenderTargetView(buffer.get(), nullptr, view);

    Com<ID3D12CommandAllocator> allocator;
    Com<ID3D12GraphicsCommandList> list;
    constexpr auto kDirect = D3D12_COMMAND_LIST_TYPE_DIRECT;
    must(device->CreateCommandAllocator(kDirect, allocator.iid(), allocator.out()));
    must(device->CreateCommandList(0, kDirect, allocator.get(), nullptr, list.iid(), list.out()));
    D3D12_RESOURCE_BARRIER barrier{.Transition = {buffer.get(), 0, D3D12_RESOURCE_STATE_PRESENT,
                                                  D3D12_RESOURCE_STATE_RENDER_TARGET}};
    list->ResourceBarrier(1, &barrier);
    const float colour[] = {static_cast<float>(red) / 255, static_cast<float>(green) / 255, 0, 1};
    const D3D12_RECT texel{0, 0, 1, 1};
    list->ClearRenderTargetView(view, colour, first_texel, first_texel ? &texel : nullptr);
    std::swap(barrier.Transition.StateBefore, barrier.Transition.StateAfter);
    list->ResourceBarrier(1, &barrier);
    must(list->Close());
    ID3D12CommandList* const lists[] = {list.get()};
    queue->ExecuteCommandLists(1, lists);
    wait();
  }

  // The red of frame N is N.
  void show(IDXGISwapChain3* chain, int frame) const {
    clear(chain, frame % 256, 0);
    must(chain->Present(0, 0));
  }
};

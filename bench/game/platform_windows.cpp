#include "game/platform.h"

// It needs Direct3D's declarations first.
#include <dxgi1_4.h>

#include <array>

#include "base/error.h"
#include "game/gpu.h"
#include "gpu/window.h"

namespace fp::bench {
namespace {

class WindowScreen final : public Screen {
 public:
  WindowScreen(ID3D12CommandQueue* queue, uint32_t side) : window_({side, side}) {
    Com<IDXGIFactory4> factory;
    check(CreateDXGIFactory1(factory.iid(), factory.out()), "making a DXGI factory");
    const DXGI_SWAP_CHAIN_DESC1 desc{.Width = side,
                                     .Height = side,
                                     .Format = DXGI_FORMAT_R8G8B8A8_UNORM,
                                     .SampleDesc = {1, 0},
                                     .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                     .BufferCount = kBuffers,
                                     .SwapEffect = DXGI_SWAP_EFFECT_FLIP_DISCARD};
    Com<IDXGISwapChain1> made;
    check(factory->CreateSwapChainForHwnd(queue, window_.handle(), &desc, nullptr, nullptr,
                                          reinterpret_cast<IDXGISwapChain1**>(made.out())),
          "making a swap chain");
    check(made->QueryInterface(chain_.iid(), chain_.out()), "asking for IDXGISwapChain3");
    for (UINT index = 0; index < kBuffers; ++index) {
      check(chain_->GetBuffer(index, buffers_[index].iid(), buffers_[index].out()),
            "asking for a back buffer");
    }
  }

  void copy_from(ID3D12GraphicsCommandList* list, ID3D12Resource* image) const override {
    ID3D12Resource* const back = buffers_[chain_->GetCurrentBackBufferIndex()].get();
    transition(list, image, kShaderRead, D3D12_RESOURCE_STATE_COPY_SOURCE);
    transition(list, back, D3D12_RESOURCE_STATE_PRESENT, D3D12_RESOURCE_STATE_COPY_DEST);
    list->CopyResource(back, image);
    transition(list, back, D3D12_RESOURCE_STATE_COPY_DEST, D3D12_RESOURCE_STATE_PRESENT);
    transition(list, image, D3D12_RESOURCE_STATE_COPY_SOURCE, kShaderRead);
  }

  void present() override {
    check(chain_->Present(0, 0), "presenting");
    if (!particles::handle_window_messages()) bad_input("the window was closed before the end");
  }

 private:
  static constexpr UINT kBuffers = 2;

  particles::Window window_;
  Com<IDXGISwapChain3> chain_;
  std::array<Com<ID3D12Resource>, kBuffers> buffers_;
};

}  // namespace

void* runtime_export(const char* name) {
  const HMODULE module = LoadLibraryA("d3d12.dll");
  const FARPROC found = module ? GetProcAddress(module, name) : nullptr;
  if (!found) runtime_failed("cannot load {} from d3d12.dll: error {}", name, GetLastError());
  return reinterpret_cast<void*>(found);
}

std::unique_ptr<Screen> open_screen(ID3D12CommandQueue* queue, uint32_t side) {
  return std::make_unique<WindowScreen>(queue, side);
}

}  // namespace fp::bench

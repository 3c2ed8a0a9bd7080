// What differs between Windows and Linux: finding the runtime, and showing a frame.
#pragma once

#include <cstdint>
#include <memory>

#include "d3d12/api/com.h"

namespace fp::bench {

// As a program that is linked to the runtime would find it, so a stand-in comes first.
void* runtime_export(const char* name);

// A window with a swap chain. On Linux there is none, and the methods do nothing.
class Screen {
 public:
  virtual ~Screen() = default;
  // `image` is R8G8B8A8_UNORM, of the screen's size, and a pixel shader's resource.
  virtual void copy_from(ID3D12GraphicsCommandList* /*list*/, ID3D12Resource* /*image*/) const {}
  virtual void present() {}
};

std::unique_ptr<Screen> open_screen(ID3D12CommandQueue* queue, uint32_t side);

}  // namespace fp::bench

// A fixture with a wrapped device of the fake runtime, which checks that all objects die with it.
#pragma once

#include <gtest/gtest.h>

#include "d3d12/intercept/wrappers.h"
#include "intercept/fake_runtime.h"

namespace fp::intercept {

class WrappedDevice : public testing::Test {
 protected:
  void SetUp() override {
    void** const out = device.out();
    *out = real_device = fake::make_device();
    ASSERT_EQ(wrap_device(device.iid(), out, "Fake"), S_OK);
    fake::received.clear();
  }

  void TearDown() override {
    device = {};
    EXPECT_EQ(fake::live_objects, 0);
  }

  // `arguments` are all but the method's last two.
  template <class T>
  Com<T> make(auto method, auto... arguments) {
    Com<T> made;
    EXPECT_EQ((device.get()->*method)(arguments..., made.iid(), made.out()), S_OK);
    return made;
  }

  Com<ID3D12Resource> make_texture() {
    const D3D12_HEAP_PROPERTIES heap{D3D12_HEAP_TYPE_DEFAULT};
    return make<ID3D12Resource>(&ID3D12Device::CreateCommittedResource, &heap, D3D12_HEAP_FLAG_NONE,
                                &kTexture, D3D12_RESOURCE_STATE_COMMON, nullptr);
  }

  Com<ID3D12Fence> make_fence() {
    return make<ID3D12Fence>(&ID3D12Device::CreateFence, 0, D3D12_FENCE_FLAG_NONE);
  }

  Com<ID3D12CommandQueue> make_queue() {
    const D3D12_COMMAND_QUEUE_DESC desc{};
    return make<ID3D12CommandQueue>(&ID3D12Device::CreateCommandQueue, &desc);
  }

  static ObjectId id(IUnknown* object) { return record::id_of(*recorded(object)); }

  static ULONG references(IUnknown* object) {
    object->AddRef();
    return object->Release();
  }

  static constexpr D3D12_RESOURCE_DESC kTexture = {
      D3D12_RESOURCE_DIMENSION_TEXTURE2D, 0, 4, 4, 1, 1, DXGI_FORMAT_R8G8B8A8_UNORM, {1, 0}};

  Com<ID3D12Device> device;
  ID3D12Device* real_device = nullptr;
};

// As a program does, which knows only the vtable: a tear-off has no C++ type for UBSan to check.
template <class Result, class... Arguments>
Result call_method(void* object, size_t index, Arguments... arguments) {
  using Method = Result (*)(void*, Arguments...);
  return (*static_cast<Method**>(object))[index](object, arguments...);
}

inline ULONG release_unknown(void* object) { return call_method<ULONG>(object, 2); }

}  // namespace fp::intercept

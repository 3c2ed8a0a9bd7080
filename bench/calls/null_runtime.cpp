#include "calls/null_runtime.h"

#include <algorithm>
#include <stdexcept>

#include "d3d12/api/forwarders.h"

namespace fp::bench {
namespace {

namespace family = api::family;
namespace forward = api::forward;

// The forwarders supply the methods that nothing here calls.
template <class Family>
struct Immortal : Family::Interface {
  Family::Interface* real() { throw std::logic_error("the null runtime lacks this method"); }
  void tape(const auto& /*call*/) {}
  bool tape_at_once(const auto& /*call*/) { return true; }

  HRESULT QueryInterface(REFIID iid, void** out) override {
    const bool has = iid == Family::versions()[0] || std::ranges::contains(Family::bases(), iid);
    *out = has ? this : nullptr;
    return has ? S_OK : E_NOINTERFACE;
  }
  ULONG AddRef() override { return 2; }
  ULONG Release() override { return 1; }
};

template <class Forwarder>
struct Object : Forwarder {
  HRESULT SetPrivateDataInterface(REFGUID, const IUnknown* data) override {
    const_cast<IUnknown*>(data)->AddRef();
    return S_OK;
  }
};

template <class Forwarder>
struct Child : Object<Forwarder> {
  HRESULT GetDevice(REFIID iid, void** out) override {
    return make_null_device()->QueryInterface(iid, out);
  }
};

using Allocator = Child<forward::CommandAllocator<Immortal<family::CommandAllocator>>>;

struct List : Child<forward::GraphicsCommandList<Immortal<family::GraphicsCommandList>>> {
  HRESULT Close() override { return S_OK; }
  HRESULT Reset(ID3D12CommandAllocator*, ID3D12PipelineState*) override { return S_OK; }
  void DrawInstanced(UINT, UINT, UINT, UINT) override {}
  void DrawIndexedInstanced(UINT, UINT, UINT, INT, UINT) override {}
  void SetGraphicsRoot32BitConstant(UINT, UINT, UINT) override {}
  void SetGraphicsRoot32BitConstants(UINT, UINT, const void*, UINT) override {}
  void SetGraphicsRootConstantBufferView(UINT, D3D12_GPU_VIRTUAL_ADDRESS) override {}
  void SetGraphicsRootDescriptorTable(UINT, D3D12_GPU_DESCRIPTOR_HANDLE) override {}
};

struct Device : Object<forward::Device<Immortal<family::Device>>> {
  UINT GetDescriptorHandleIncrementSize(D3D12_DESCRIPTOR_HEAP_TYPE) override { return 32; }
  HRESULT CheckFeatureSupport(D3D12_FEATURE, void*, UINT) override { return E_INVALIDARG; }
  LUID* GetAdapterLuid(LUID* out) override { return &(*out = {}); }
  HRESULT CreateCommandAllocator(D3D12_COMMAND_LIST_TYPE, REFIID iid, void** out) override {
    return (new Allocator)->QueryInterface(iid, out);
  }
  HRESULT CreateCommandList(UINT, D3D12_COMMAND_LIST_TYPE, ID3D12CommandAllocator*,
                            ID3D12PipelineState*, REFIID iid, void** out) override {
    return (new List)->QueryInterface(iid, out);
  }
};

}  // namespace

ID3D12Device* make_null_device() {
  static Device device;
  return &device;
}

}  // namespace fp::bench

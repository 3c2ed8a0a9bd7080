// The objects of the runtime that does nothing, but for its device.
#pragma once

#include <algorithm>
#include <atomic>

#include "capture/zeroed_array.h"
#include "d3d12/api/com.h"
#include "d3d12/api/forwarders.h"
#include "null/null_runtime.h"

namespace fp::bench::null {

namespace family = api::family;
namespace forward = api::forward;

// An object of any interface, whose methods all give 0.
void* idle_object();

// The forwarders lead every method that is not overridden there.
template <class Family>
class Counted : public Family::Interface {
 public:
  virtual ~Counted() = default;

  static Family::Interface* real() { return static_cast<Family::Interface*>(idle_object()); }
  static void tape(const auto& /*call*/) {}
  static bool tape_at_once(const auto& /*call*/) { return true; }

  HRESULT QueryInterface(REFIID iid, void** out) override {
    const bool has = iid == Family::versions()[0] || std::ranges::contains(Family::bases(), iid);
    *out = has ? this : nullptr;
    count_ += has;
    return has ? S_OK : E_NOINTERFACE;
  }
  ULONG AddRef() override { return ++count_; }
  ULONG Release() override {
    const ULONG left = --count_;
    if (left > 0) return left;
    private_data_ = {};
    delete this;
    return 0;
  }

 protected:
  Com<IUnknown> private_data_;

 private:
  std::atomic<ULONG> count_ = 0;
};

template <template <class> class Forwarder, class Family>
struct Object : Forwarder<Counted<Family>> {
  HRESULT SetPrivateDataInterface(REFGUID, const IUnknown* data) override {
    this->private_data_ = Com<IUnknown>(const_cast<IUnknown*>(data));
    return S_OK;
  }
};

template <template <class> class Forwarder, class Family>
struct Child : Object<Forwarder, Family> {
  HRESULT GetDevice(REFIID iid, void** out) override {
    return make_null_device()->QueryInterface(iid, out);
  }
};

template <template <class> class Forwarder, class Family, class Desc>
struct Described : Child<Forwarder, Family> {
  Desc* GetDesc(Desc* out) override { return &(*out = desc); }

  Desc desc{};
  uint64_t start = 0;  // Of its addresses or handles.
};

struct Resource : Described<forward::Resource, family::Resource, D3D12_RESOURCE_DESC> {
  D3D12_GPU_VIRTUAL_ADDRESS GetGPUVirtualAddress() override { return start; }
  HRESULT GetHeapProperties(D3D12_HEAP_PROPERTIES* properties, D3D12_HEAP_FLAGS* flags) override {
    *properties = heap;
    *flags = D3D12_HEAP_FLAG_NONE;
    return S_OK;
  }
  HRESULT Map(UINT, const D3D12_RANGE*, void** out) override {
    *out = memory.get();
    return S_OK;
  }

  D3D12_HEAP_PROPERTIES heap{D3D12_HEAP_TYPE_DEFAULT};
  ZeroedArray<uint8_t> memory;
};

struct DescriptorHeap
    : Described<forward::DescriptorHeap, family::DescriptorHeap, D3D12_DESCRIPTOR_HEAP_DESC> {
  D3D12_CPU_DESCRIPTOR_HANDLE* GetCPUDescriptorHandleForHeapStart(
      D3D12_CPU_DESCRIPTOR_HANDLE* out) override {
    return &(*out = {start});
  }
  D3D12_GPU_DESCRIPTOR_HANDLE* GetGPUDescriptorHandleForHeapStart(
      D3D12_GPU_DESCRIPTOR_HANDLE* out) override {
    return &(*out = {start});
  }
};

struct Fence : Child<forward::Fence, family::Fence> {
  UINT64 GetCompletedValue() override { return reached; }
  HRESULT Signal(UINT64 value) override {
    reached = value;
    return S_OK;
  }

  std::atomic<UINT64> reached = 0;
};

struct Queue : Described<forward::CommandQueue, family::CommandQueue, D3D12_COMMAND_QUEUE_DESC> {
  HRESULT Signal(ID3D12Fence* fence, UINT64 value) override { return fence->Signal(value); }
};

}  // namespace fp::bench::null

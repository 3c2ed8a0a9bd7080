#include "intercept/fake_runtime.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <stdexcept>

#include "base/text.h"
#include "d3d12/api/com.h"
#include "d3d12/api/forwarders.h"
#include "d3d12/interpret/command_signature.h"

namespace fp::fake {
namespace {

namespace family = api::family;
namespace forward = api::forward;

// The forwarders supply the methods that no test needs.
template <class Family>
class Counted : public Family::Interface {
 public:
  Counted() { ++live_objects; }
  virtual ~Counted() { --live_objects; }

  Family::Interface* real() { throw std::logic_error("The fake runtime lacks this method."); }
  void tape(const auto& /*call*/) {}
  static bool tape_at_once(const auto&) { return true; }

  HRESULT QueryInterface(REFIID iid, void** out) override {
    if (!out) return E_POINTER;
    const auto versions = Family::versions().first(std::min<size_t>(Family::versions().size(), 5));
    *out = nullptr;
    if (iid == kVendorIid) {
      *out = &vendor_;
    } else if (iid == kFutureIid || std::ranges::contains(versions, iid) ||
               std::ranges::contains(Family::bases(), iid)) {
      *out = this;
    }
    if (!*out) return E_NOINTERFACE;
    AddRef();
    return S_OK;
  }

  ULONG AddRef() override { return ++count_; }
  ULONG Release() override {
    const ULONG left = --count_;
    if (left == 0 && !held) destroy();
    return left;
  }

  void let_go() {
    held = false;
    if (count_ == 0) destroy();
  }

  bool held = false;  // By the runtime itself, which the count does not show.

 protected:
  // Released in order, while the object is still whole.
  std::vector<Com<IUnknown>> private_data_;

 private:
  struct Extension final : Vendor {
    explicit Extension(IUnknown* owner) : owner(owner) {}
    HRESULT QueryInterface(REFIID iid, void** out) override {
      return owner->QueryInterface(iid, out);
    }
    ULONG AddRef() override { return owner->AddRef(); }
    ULONG Release() override { return owner->Release(); }
    double Sum(int a, float b, int c, double d, int e, int f, int g, int h) override {
      return d + b + (a + c + e + f + g + h);
    }
    void Take(IUnknown* object) override { received.push_back(object); }

    IUnknown* owner;
  };

  void destroy() {
    for (Com<IUnknown>& data : private_data_) data = {};
    delete this;
  }

  std::atomic<ULONG> count_ = 1;
  Extension vendor_{this};
};

template <class Forwarder>
struct Object : Forwarder {
  HRESULT SetName(const WCHAR* name) override { return name ? S_OK : E_INVALIDARG; }
  HRESULT SetPrivateData(REFGUID, UINT, const void*) override { return S_OK; }
  HRESULT SetPrivateDataInterface(REFGUID, const IUnknown* data) override {
    this->private_data_.emplace_back(const_cast<IUnknown*>(data));
    return S_OK;
  }
};

template <template <class> class Forwarder, class Family>
struct Child : Object<Forwarder<Counted<Family>>> {
  HRESULT GetDevice(REFIID iid, void** out) override { return device->QueryInterface(iid, out); }

  Com<ID3D12Device> device;
};

struct Heap : Child<forward::Heap, family::Heap> {
  D3D12_HEAP_DESC* GetDesc(D3D12_HEAP_DESC* out) override { return &(*out = desc); }

  D3D12_HEAP_DESC desc{};
};

struct Resource : Child<forward::Resource, family::Resource> {
  ~Resource() override {
    if (heap) heap->let_go();
  }
  D3D12_RESOURCE_DESC* GetDesc(D3D12_RESOURCE_DESC* out) override { return &(*out = desc); }
  D3D12_GPU_VIRTUAL_ADDRESS GetGPUVirtualAddress() override {
    return reinterpret_cast<uintptr_t>(this);
  }
  HRESULT GetHeapProperties(D3D12_HEAP_PROPERTIES* properties, D3D12_HEAP_FLAGS* flags) override {
    if (properties) *properties = {D3D12_HEAP_TYPE_DEFAULT};
    if (flags) *flags = D3D12_HEAP_FLAG_NONE;
    return S_OK;
  }

  HRESULT Map(UINT, const D3D12_RANGE*, void** out) override {
    std::call_once(mapped, [&] { memory.resize(desc.Width); });
    *out = memory.data();
    return S_OK;
  }
  void Unmap(UINT, const D3D12_RANGE*) override {}

  std::once_flag mapped;
  std::vector<uint8_t> memory;
  D3D12_RESOURCE_DESC desc{};
  Heap* heap = nullptr;
};

struct DescriptorHeap : Child<forward::DescriptorHeap, family::DescriptorHeap> {
  D3D12_DESCRIPTOR_HEAP_DESC* GetDesc(D3D12_DESCRIPTOR_HEAP_DESC* out) override {
    return &(*out = desc);
  }
  D3D12_CPU_DESCRIPTOR_HANDLE* GetCPUDescriptorHandleForHeapStart(
      D3D12_CPU_DESCRIPTOR_HANDLE* out) override {
    return &(*out = {start});
  }
  D3D12_GPU_DESCRIPTOR_HANDLE* GetGPUDescriptorHandleForHeapStart(
      D3D12_GPU_DESCRIPTOR_HANDLE* out) override {
    return &(*out = {start});
  }

  static inline std::atomic<size_t> made = 0;
  size_t start = next_heap_start ? std::exchange(next_heap_start, 0) : ++made << 20;
  D3D12_DESCRIPTOR_HEAP_DESC desc{};
};

struct Fence : Child<forward::Fence, family::Fence> {
  UINT64 GetCompletedValue() override { return value; }
  HRESULT Signal(UINT64 reached) override {
    value = reached;
    return S_OK;
  }

  std::atomic<UINT64> value = 0;
};

void note(std::string call) {
  if (noted_calls) noted_calls->push_back(std::move(call));
}

struct List : Child<forward::GraphicsCommandList, family::GraphicsCommandList> {
  HRESULT Close() override { return std::exchange(open, false) ? S_OK : E_FAIL; }
  HRESULT Reset(ID3D12CommandAllocator* allocator, ID3D12PipelineState*) override {
    if (!allocator) return E_INVALIDARG;
    return std::exchange(open, true) ? E_FAIL : S_OK;
  }
  void DrawInstanced(UINT vertices, UINT, UINT, UINT) override { note(text("draw {}", vertices)); }
  void OMSetStencilRef(UINT value) override { note(text("stencil {}", value)); }
  void SetPredication(ID3D12Resource* buffer, UINT64, D3D12_PREDICATION_OP) override {
    note(buffer ? "predicate" : "no predicate");
  }
  void CopyBufferRegion(ID3D12Resource* to, UINT64 start, ID3D12Resource* from, UINT64 offset,
                        UINT64 size) override {
    if (!noted_calls) return;
    note("copy");
    const auto bytes_of = [](ID3D12Resource* buffer) {
      void* bytes = nullptr;
      buffer->Map(0, nullptr, &bytes);
      return static_cast<uint8_t*>(bytes);
    };
    std::memcpy(bytes_of(to) + start, bytes_of(from) + offset, size);
  }
  void SetDescriptorHeaps(UINT, ID3D12DescriptorHeap* const*) override {}
  void ClearUnorderedAccessViewUint(D3D12_GPU_DESCRIPTOR_HANDLE, D3D12_CPU_DESCRIPTOR_HANDLE,
                                    ID3D12Resource*, const UINT*, UINT,
                                    const D3D12_RECT*) override {}
  void OMSetRenderTargets(UINT, const D3D12_CPU_DESCRIPTOR_HANDLE*, BOOL,
                          const D3D12_CPU_DESCRIPTOR_HANDLE*) override {}
  void ExecuteBundle(ID3D12GraphicsCommandList* bundle) override { received.push_back(bundle); }
  void SetComputeRoot32BitConstants(UINT, UINT, const void*, UINT) override {}
  void ResourceBarrier(UINT count, const D3D12_RESOURCE_BARRIER* barriers) override {
    for (const auto& barrier : std::span(barriers, barriers ? count : 0)) {
      received.push_back(barrier.Transition.pResource);
    }
  }

  bool open = false;
};

struct Allocator : Child<forward::CommandAllocator, family::CommandAllocator> {
  HRESULT Reset() override { return S_OK; }
};

struct Queue : Child<forward::CommandQueue, family::CommandQueue> {
  D3D12_COMMAND_QUEUE_DESC* GetDesc(D3D12_COMMAND_QUEUE_DESC* out) override { return &(*out = {}); }
  void ExecuteCommandLists(UINT count, ID3D12CommandList* const* lists) override {
    received.insert(received.end(), lists, lists + count);
  }
  HRESULT Signal(ID3D12Fence* fence, UINT64 value) override {
    received.push_back(fence);
    return fence ? fence->Signal(value) : E_INVALIDARG;
  }
  HRESULT Wait(ID3D12Fence*, UINT64) override { return S_OK; }
};

struct RootSignature : Child<forward::RootSignature, family::RootSignature> {
  ~RootSignature() override { shared = nullptr; }

  static inline RootSignature* shared = nullptr;
};

struct Device : Object<forward::Device<Counted<family::Device>>> {
  template <class T>
  HRESULT make(REFIID iid, void** out, auto fill) {
    if (!out) return S_FALSE;
    T* const made = new T;
    made->device = Com<ID3D12Device>(this);
    fill(*made);
    const HRESULT result = made->QueryInterface(iid, out);
    made->Release();
    return result;
  }

  template <class T>
  HRESULT make(REFIID iid, void** out) {
    return make<T>(iid, out, [](T&) {});
  }

  UINT GetDescriptorHandleIncrementSize(D3D12_DESCRIPTOR_HEAP_TYPE) override { return kIncrement; }
  HRESULT CheckFeatureSupport(D3D12_FEATURE, void*, UINT) override { return E_INVALIDARG; }
  D3D12_RESOURCE_ALLOCATION_INFO* GetResourceAllocationInfo(D3D12_RESOURCE_ALLOCATION_INFO* out,
                                                            UINT, UINT,
                                                            const D3D12_RESOURCE_DESC*) override {
    return &(*out = {65536, 65536});
  }
  void GetCopyableFootprints(const D3D12_RESOURCE_DESC*, UINT, UINT, UINT64,
                             D3D12_PLACED_SUBRESOURCE_FOOTPRINT*, UINT*, UINT64*,
                             UINT64*) override {}
  LUID* GetAdapterLuid(LUID* out) override { return &(*out = {7, 0}); }

  HRESULT CreateHeap(const D3D12_HEAP_DESC* desc, REFIID iid, void** out) override {
    return make<Heap>(iid, out, [&](Heap& heap) { heap.desc = *desc; });
  }
  HRESULT CreatePlacedResource(ID3D12Heap* heap, UINT64, const D3D12_RESOURCE_DESC* desc,
                               D3D12_RESOURCE_STATES, const D3D12_CLEAR_VALUE*, REFIID iid,
                               void** out) override {
    return make<Resource>(iid, out, [&](Resource& resource) {
      resource.desc = *desc;
      resource.heap = &dynamic_cast<Heap&>(*heap);
      resource.heap->held = true;
    });
  }
  HRESULT CreateCommittedResource(const D3D12_HEAP_PROPERTIES*, D3D12_HEAP_FLAGS,
                                  const D3D12_RESOURCE_DESC* desc, D3D12_RESOURCE_STATES,
                                  const D3D12_CLEAR_VALUE*, REFIID iid, void** out) override {
    if (!desc) return E_INVALIDARG;
    return make<Resource>(iid, out, [&](Resource& resource) { resource.desc = *desc; });
  }
  HRESULT OpenSharedHandle(HANDLE, REFIID iid, void** out) override {
    return make<Fence>(iid, out);
  }
  HRESULT CreateFence(UINT64, D3D12_FENCE_FLAGS, REFIID iid, void** out) override {
    return make<Fence>(iid, out);
  }
  HRESULT CreateCommandQueue(const D3D12_COMMAND_QUEUE_DESC*, REFIID iid, void** out) override {
    return make<Queue>(iid, out);
  }
  HRESULT CreateCommandAllocator(D3D12_COMMAND_LIST_TYPE, REFIID iid, void** out) override {
    return make<Allocator>(iid, out);
  }
  HRESULT CreateCommandList(UINT, D3D12_COMMAND_LIST_TYPE, ID3D12CommandAllocator*,
                            ID3D12PipelineState*, REFIID iid, void** out) override {
    return make<List>(iid, out, [](List& list) { list.open = true; });
  }
  HRESULT CreateCommandList1(UINT, D3D12_COMMAND_LIST_TYPE, D3D12_COMMAND_LIST_FLAGS, REFIID iid,
                             void** out) override {
    return make<List>(iid, out);
  }
  HRESULT CreateComputePipelineState(const D3D12_COMPUTE_PIPELINE_STATE_DESC* desc, REFIID iid,
                                     void** out) override {
    received.push_back(desc->pRootSignature);
    return make<Child<forward::PipelineState, family::PipelineState>>(iid, out);
  }
  HRESULT CreateRootSignature(UINT, const void*, SIZE_T, REFIID iid, void** out) override {
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    if (RootSignature::shared) return RootSignature::shared->QueryInterface(iid, out);
    return make<RootSignature>(iid, out,
                               [](RootSignature& made) { RootSignature::shared = &made; });
  }
  HRESULT CreateDescriptorHeap(const D3D12_DESCRIPTOR_HEAP_DESC* desc, REFIID iid,
                               void** out) override {
    return make<DescriptorHeap>(iid, out, [&](DescriptorHeap& heap) { heap.desc = *desc; });
  }
  void CreateRenderTargetView(ID3D12Resource* resource, const D3D12_RENDER_TARGET_VIEW_DESC*,
                              D3D12_CPU_DESCRIPTOR_HANDLE) override {
    received.push_back(resource);
  }
  void CreateUnorderedAccessView(ID3D12Resource*, ID3D12Resource*,
                                 const D3D12_UNORDERED_ACCESS_VIEW_DESC* desc,
                                 D3D12_CPU_DESCRIPTOR_HANDLE) override {
    if (desc) latest_uav = *desc;
  }
  void CopyDescriptors(UINT, const D3D12_CPU_DESCRIPTOR_HANDLE*, const UINT*, UINT,
                       const D3D12_CPU_DESCRIPTOR_HANDLE*, const UINT*,
                       D3D12_DESCRIPTOR_HEAP_TYPE) override {}
};

struct Factory : forward::DeviceFactory<Counted<family::DeviceFactory>> {
  HRESULT CreateDevice(IUnknown*, D3D_FEATURE_LEVEL, REFIID iid, void** out) override {
    if (!out) return S_FALSE;
    ID3D12Device* const device = make_device();
    const HRESULT result = device->QueryInterface(iid, out);
    device->Release();
    return result;
  }
};

}  // namespace

ID3D12Device* make_device() { return new Device; }
ID3D12DeviceFactory* make_factory() { return new Factory; }

}  // namespace fp::fake

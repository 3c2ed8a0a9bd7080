// The wrapper of devices.
#include "d3d12/intercept/com_bases.h"
#include "d3d12/intercept/creation.h"
#include "d3d12/intercept/device_descriptors.h"
#include "d3d12/intercept/device_memory.h"
#include "d3d12/intercept/device_residency.h"

namespace fp::intercept {
namespace {

namespace call = api::device;

using Base = DeviceResidency<
    DeviceMemory<DeviceDescriptors<Named<api::forward::Device<Unknown<api::family::Device>>>>>>;

class Device final : public Base {
 public:
  HRESULT STDMETHODCALLTYPE GetDeviceRemovedReason() final {
    const HRESULT reason = Base::GetDeviceRemovedReason();
    if (FAILED(reason)) record::device_removed();
    return reason;
  }

  using Base::Base;

  // Views at any byte offset are newer than our headers, and so are reported as absent.
  HRESULT STDMETHODCALLTYPE CheckFeatureSupport(D3D12_FEATURE feature, void* data,
                                                UINT size) final {
    constexpr uint32_t kOptions22 = 65;
    struct Options22 {
      BOOL reorders_shaders;
      BOOL has_byte_offset_views;
    };
    const HRESULT result = Base::CheckFeatureSupport(feature, data, size);
    if (SUCCEEDED(result) && std::bit_cast<uint32_t>(feature) == kOptions22 &&
        size >= sizeof(Options22))
      static_cast<Options22*>(data)->has_byte_offset_views = FALSE;
    return result;
  }

  HRESULT STDMETHODCALLTYPE CreateCommandQueue(const D3D12_COMMAND_QUEUE_DESC* desc, REFIID iid,
                                               void** out) override {
    return adopt_queue({Base::CreateCommandQueue(desc, iid, out), iid, out});
  }

  HRESULT STDMETHODCALLTYPE CreateCommandQueue1(const D3D12_COMMAND_QUEUE_DESC* desc,
                                                REFIID creator, REFIID iid, void** out) override {
    return adopt_queue({Base::CreateCommandQueue1(desc, creator, iid, out), iid, out});
  }

  HRESULT STDMETHODCALLTYPE CreateFence(UINT64 value, D3D12_FENCE_FLAGS flags, REFIID iid,
                                        void** out) override {
    return adopt_fence({Base::CreateFence(value, flags, iid, out), iid, out}, object());
  }

  HRESULT STDMETHODCALLTYPE CreateCommandList(UINT nodes, D3D12_COMMAND_LIST_TYPE type,
                                              ID3D12CommandAllocator* allocator,
                                              ID3D12PipelineState* pipeline, REFIID iid,
                                              void** out) override {
    const HRESULT result = Base::CreateCommandList(nodes, type, allocator, pipeline, iid, out);
    return adopt_list({result, iid, out}, object(),
                      {.open = true, .allocator = allocator, .pipeline = pipeline});
  }

  HRESULT STDMETHODCALLTYPE CreateCommandList1(UINT nodes, D3D12_COMMAND_LIST_TYPE type,
                                               D3D12_COMMAND_LIST_FLAGS flags, REFIID iid,
                                               void** out) override {
    const HRESULT result = Base::CreateCommandList1(nodes, type, flags, iid, out);
    return adopt_list({result, iid, out}, object(), {.open = false});
  }

  // ---- What replay makes again from the call itself. ----

  HRESULT STDMETHODCALLTYPE CreateGraphicsPipelineState(
      const D3D12_GRAPHICS_PIPELINE_STATE_DESC* desc, REFIID iid, void** out) override {
    return adopt_created({Base::CreateGraphicsPipelineState(desc, iid, out), iid, out},
                         kPipelineState, object(), call::CreateGraphicsPipelineState{desc});
  }

  HRESULT STDMETHODCALLTYPE CreateComputePipelineState(
      const D3D12_COMPUTE_PIPELINE_STATE_DESC* desc, REFIID iid, void** out) override {
    return adopt_created({Base::CreateComputePipelineState(desc, iid, out), iid, out},
                         kPipelineState, object(), call::CreateComputePipelineState{desc});
  }

  HRESULT STDMETHODCALLTYPE CreatePipelineState(const D3D12_PIPELINE_STATE_STREAM_DESC* desc,
                                                REFIID iid, void** out) override {
    return adopt_created({Base::CreatePipelineState(desc, iid, out), iid, out}, kPipelineState,
                         object(), call::CreatePipelineState{desc});
  }

  HRESULT STDMETHODCALLTYPE CreateRootSignature(UINT nodes, const void* blob, SIZE_T size,
                                                REFIID iid, void** out) override {
    return adopt_created({Base::CreateRootSignature(nodes, blob, size, iid, out), iid, out},
                         kRootSignature, object(), call::CreateRootSignature{nodes, blob, size});
  }

  HRESULT STDMETHODCALLTYPE CreateRootSignatureFromSubobjectInLibrary(UINT nodes, const void* blob,
                                                                      SIZE_T size,
                                                                      const WCHAR* name, REFIID iid,
                                                                      void** out) override {
    const HRESULT result =
        Base::CreateRootSignatureFromSubobjectInLibrary(nodes, blob, size, name, iid, out);
    return adopt_created({result, iid, out}, kRootSignature, object(),
                         call::CreateRootSignatureFromSubobjectInLibrary{nodes, blob, size, name});
  }

  HRESULT STDMETHODCALLTYPE CreateQueryHeap(const D3D12_QUERY_HEAP_DESC* desc, REFIID iid,
                                            void** out) override {
    return adopt_created({Base::CreateQueryHeap(desc, iid, out), iid, out}, kQueryHeap, object(),
                         call::CreateQueryHeap{desc});
  }

  HRESULT STDMETHODCALLTYPE CreateCommandSignature(const D3D12_COMMAND_SIGNATURE_DESC* desc,
                                                   ID3D12RootSignature* root, REFIID iid,
                                                   void** out) override {
    return adopt_created({Base::CreateCommandSignature(desc, root, iid, out), iid, out},
                         kCommandSignature, object(), call::CreateCommandSignature{desc, root});
  }

  HRESULT STDMETHODCALLTYPE CreateStateObject(const D3D12_STATE_OBJECT_DESC* desc, REFIID iid,
                                              void** out) override {
    return adopt_created({Base::CreateStateObject(desc, iid, out), iid, out}, kStateObject,
                         object(), call::CreateStateObject{desc});
  }

  HRESULT STDMETHODCALLTYPE AddToStateObject(const D3D12_STATE_OBJECT_DESC* addition,
                                             ID3D12StateObject* parent, REFIID iid,
                                             void** out) override {
    return adopt_created({Base::AddToStateObject(addition, parent, iid, out), iid, out},
                         kStateObject, object(), call::AddToStateObject{addition, parent});
  }

  // ---- What replay does not make again. ----

  HRESULT STDMETHODCALLTYPE CreateCommandAllocator(D3D12_COMMAND_LIST_TYPE type, REFIID iid,
                                                   void** out) override {
    return adopt_other({Base::CreateCommandAllocator(type, iid, out), iid, out}, kCommandAllocator,
                       object());
  }

  HRESULT STDMETHODCALLTYPE CreatePipelineLibrary(const void* blob, SIZE_T size, REFIID iid,
                                                  void** out) override {
    return adopt_other({Base::CreatePipelineLibrary(blob, size, iid, out), iid, out},
                       kPipelineLibrary, object());
  }

  HRESULT STDMETHODCALLTYPE CreateProtectedResourceSession(
      const D3D12_PROTECTED_RESOURCE_SESSION_DESC* desc, REFIID iid, void** out) override {
    return adopt_other({Base::CreateProtectedResourceSession(desc, iid, out), iid, out},
                       kProtectedSession, object());
  }

  HRESULT STDMETHODCALLTYPE CreateProtectedResourceSession1(
      const D3D12_PROTECTED_RESOURCE_SESSION_DESC1* desc, REFIID iid, void** out) override {
    return adopt_other({Base::CreateProtectedResourceSession1(desc, iid, out), iid, out},
                       kProtectedSession, object());
  }

  HRESULT STDMETHODCALLTYPE CreateLifetimeTracker(ID3D12LifetimeOwner* owner, REFIID iid,
                                                  void** out) override {
    return adopt_other({Base::CreateLifetimeTracker(owner, iid, out), iid, out}, kLifetimeTracker,
                       object());
  }

  HRESULT STDMETHODCALLTYPE CreateMetaCommand(REFGUID command, UINT nodes, const void* parameters,
                                              SIZE_T size, REFIID iid, void** out) override {
    const HRESULT result = Base::CreateMetaCommand(command, nodes, parameters, size, iid, out);
    return adopt_other({result, iid, out}, kMetaCommand, object());
  }

  HRESULT STDMETHODCALLTYPE CreateShaderCacheSession(const D3D12_SHADER_CACHE_SESSION_DESC* desc,
                                                     REFIID iid, void** out) override {
    return adopt_other({Base::CreateShaderCacheSession(desc, iid, out), iid, out},
                       kShaderCacheSession, object());
  }

 private:
  HRESULT adopt_queue(Answer answer) noexcept {
    return adopt<ID3D12CommandQueue>(answer, kQueue, object(), [&](ID3D12CommandQueue* real) {
      return record::add_queue(object(), real);
    });
  }
};

}  // namespace

HRESULT wrap_device(REFIID iid, void** inout, std::string adapter) noexcept {
  return adopt<ID3D12Device>(
      {S_OK, iid, inout}, class_of<Device>(), nullptr,
      [&](ID3D12Device* real) { return record::add_device(real, std::move(adapter)); });
}

}  // namespace fp::intercept

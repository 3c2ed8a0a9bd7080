// The wrappers of a device's children, other than lists and queues.
#include "d3d12/intercept/classes.h"
#include "d3d12/intercept/com_bases.h"
#include "d3d12/intercept/creation.h"

namespace fp::intercept {
namespace {

namespace family = api::family;
namespace forward = api::forward;

class Resource final : public Child<forward::Resource, family::Resource> {
 public:
  explicit Resource(Parts parts) : DeviceChild(std::move(parts)) {
    D3D12_RESOURCE_DESC desc{};
    is_texture_ = real()->GetDesc(&desc)->Dimension != D3D12_RESOURCE_DIMENSION_BUFFER;
  }

  void STDMETHODCALLTYPE Unmap(UINT subresource, const D3D12_RANGE* written) override {
    real()->Unmap(subresource, written);
    if (is_texture_ && !destroyed) record::wrote_texture(*object());
  }

  HRESULT STDMETHODCALLTYPE WriteToSubresource(UINT subresource, const D3D12_BOX* box,
                                               const void* data, UINT row_pitch,
                                               UINT depth_pitch) override {
    const HRESULT result =
        real()->WriteToSubresource(subresource, box, data, row_pitch, depth_pitch);
    if (SUCCEEDED(result) && is_texture_) record::wrote_texture(*object());
    return result;
  }

  HRESULT STDMETHODCALLTYPE GetProtectedResourceSession(REFIID iid, void** out) override {
    return rewrapped(real()->GetProtectedResourceSession(iid, out), iid, out);
  }

 private:
  bool is_texture_ = false;
};

class Heap final : public Child<forward::Heap, family::Heap> {
 public:
  using DeviceChild::DeviceChild;

  HRESULT STDMETHODCALLTYPE GetProtectedResourceSession(REFIID iid, void** out) override {
    return rewrapped(real()->GetProtectedResourceSession(iid, out), iid, out);
  }
};

class Fence final : public Child<forward::Fence, family::Fence> {
 public:
  using DeviceChild::DeviceChild;

  HRESULT STDMETHODCALLTYPE Signal(UINT64 value) override {
    return record::fence_signal(*object(), value);
  }
};

class ProtectedSession final
    : public Child<forward::ProtectedResourceSession, family::ProtectedResourceSession> {
 public:
  using DeviceChild::DeviceChild;

  HRESULT STDMETHODCALLTYPE GetStatusFence(REFIID iid, void** out) override {
    return adopt_fence({real()->GetStatusFence(iid, out), iid, out}, device());
  }
};

// Replay has no library, so each load is recorded as the call that makes the same pipeline.
class PipelineLibrary final : public Child<forward::PipelineLibrary, family::PipelineLibrary> {
 public:
  using DeviceChild::DeviceChild;

  HRESULT STDMETHODCALLTYPE LoadGraphicsPipeline(const WCHAR* name,
                                                 const D3D12_GRAPHICS_PIPELINE_STATE_DESC* desc,
                                                 REFIID iid, void** out) override {
    return adopt_created({DeviceChild::LoadGraphicsPipeline(name, desc, iid, out), iid, out},
                         kPipelineState, device(), api::device::CreateGraphicsPipelineState{desc});
  }

  HRESULT STDMETHODCALLTYPE LoadComputePipeline(const WCHAR* name,
                                                const D3D12_COMPUTE_PIPELINE_STATE_DESC* desc,
                                                REFIID iid, void** out) override {
    return adopt_created({DeviceChild::LoadComputePipeline(name, desc, iid, out), iid, out},
                         kPipelineState, device(), api::device::CreateComputePipelineState{desc});
  }

  HRESULT STDMETHODCALLTYPE LoadPipeline(const WCHAR* name,
                                         const D3D12_PIPELINE_STATE_STREAM_DESC* desc, REFIID iid,
                                         void** out) override {
    return adopt_created({DeviceChild::LoadPipeline(name, desc, iid, out), iid, out},
                         kPipelineState, device(), api::device::CreatePipelineState{desc});
  }
};

template <template <class> class Forwarder, class Family>
constexpr WrapperClass kPlain = class_of<Child<Forwarder, Family>>();

}  // namespace

const WrapperClass kFence = class_of<Fence>();
const WrapperClass kHeap = class_of<Heap>();
const WrapperClass kPipelineLibrary = class_of<PipelineLibrary>();
const WrapperClass kProtectedSession = class_of<ProtectedSession>();
const WrapperClass kResource = class_of<Resource>();

const WrapperClass kCommandAllocator = kPlain<forward::CommandAllocator, family::CommandAllocator>;
const WrapperClass kCommandSignature = kPlain<forward::CommandSignature, family::CommandSignature>;
const WrapperClass kDescriptorHeap = kPlain<forward::DescriptorHeap, family::DescriptorHeap>;
const WrapperClass kLifetimeTracker = kPlain<forward::LifetimeTracker, family::LifetimeTracker>;
const WrapperClass kMetaCommand = kPlain<forward::MetaCommand, family::MetaCommand>;
const WrapperClass kPipelineState = kPlain<forward::PipelineState, family::PipelineState>;
const WrapperClass kQueryHeap = kPlain<forward::QueryHeap, family::QueryHeap>;
const WrapperClass kRootSignature = kPlain<forward::RootSignature, family::RootSignature>;
const WrapperClass kShaderCacheSession =
    kPlain<forward::ShaderCacheSession, family::ShaderCacheSession>;
const WrapperClass kStateObject = kPlain<forward::StateObject, family::StateObject>;

HRESULT adopt_fence(Answer answer, const record::ObjectPtr& device) noexcept {
  return adopt<ID3D12Fence>(answer, kFence, device,
                            [&](ID3D12Fence* real) { return record::add_fence(device, real); });
}

}  // namespace fp::intercept

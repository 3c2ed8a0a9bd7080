// The part of the device's wrapper that makes descriptor heaps, and writes and copies descriptors.
#pragma once

#include "d3d12/intercept/classes.h"
#include "d3d12/record/heap_index.h"

namespace fp::intercept {

template <class Base>
class DeviceDescriptors : public Base {
 public:
  using Base::Base;
  using Handle = D3D12_CPU_DESCRIPTOR_HANDLE;

  HRESULT STDMETHODCALLTYPE CreateDescriptorHeap(const D3D12_DESCRIPTOR_HEAP_DESC* desc, REFIID iid,
                                                 void** out) final {
    const record::ObjectPtr& device = this->object();
    return adopt<ID3D12DescriptorHeap>(
        {Base::CreateDescriptorHeap(desc, iid, out), iid, out}, kDescriptorHeap, device,
        [&](ID3D12DescriptorHeap* real) { return record::add_descriptor_heap(device, real); });
  }

  void STDMETHODCALLTYPE CreateConstantBufferView(const D3D12_CONSTANT_BUFFER_VIEW_DESC* desc,
                                                  Handle to) final {
    Base::CreateConstantBufferView(desc, to);
    Descriptor view{DescriptorKind::Cbv, desc != nullptr};
    if (desc) view.cbv = *desc;
    write(D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, to, view);
  }

  void STDMETHODCALLTYPE CreateShaderResourceView(ID3D12Resource* resource,
                                                  const D3D12_SHADER_RESOURCE_VIEW_DESC* desc,
                                                  Handle to) final {
    Base::CreateShaderResourceView(resource, desc, to);
    Descriptor view{DescriptorKind::Srv, desc != nullptr, id_of(resource)};
    if (desc) view.srv = *desc;
    write(D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, to, view);
  }

  void STDMETHODCALLTYPE CreateUnorderedAccessView(ID3D12Resource* resource,
                                                   ID3D12Resource* counter,
                                                   const D3D12_UNORDERED_ACCESS_VIEW_DESC* desc,
                                                   Handle to) final {
    Base::CreateUnorderedAccessView(resource, counter, desc, to);
    Descriptor view{DescriptorKind::Uav, desc != nullptr, id_of(resource), id_of(counter)};
    if (desc) view.uav = *desc;
    write(D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, to, view);
  }

  void STDMETHODCALLTYPE CreateSamplerFeedbackUnorderedAccessView(ID3D12Resource* targeted,
                                                                  ID3D12Resource* feedback,
                                                                  Handle to) final {
    Base::CreateSamplerFeedbackUnorderedAccessView(targeted, feedback, to);
    write(D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, to,
          {DescriptorKind::Feedback, false, id_of(feedback), id_of(targeted)});
  }

  void STDMETHODCALLTYPE CreateRenderTargetView(ID3D12Resource* resource,
                                                const D3D12_RENDER_TARGET_VIEW_DESC* desc,
                                                Handle to) final {
    Base::CreateRenderTargetView(resource, desc, to);
    Descriptor view{DescriptorKind::Rtv, desc != nullptr, id_of(resource)};
    if (desc) view.rtv = *desc;
    write(D3D12_DESCRIPTOR_HEAP_TYPE_RTV, to, view);
  }

  void STDMETHODCALLTYPE CreateDepthStencilView(ID3D12Resource* resource,
                                                const D3D12_DEPTH_STENCIL_VIEW_DESC* desc,
                                                Handle to) final {
    Base::CreateDepthStencilView(resource, desc, to);
    Descriptor view{DescriptorKind::Dsv, desc != nullptr, id_of(resource)};
    if (desc) view.dsv = *desc;
    write(D3D12_DESCRIPTOR_HEAP_TYPE_DSV, to, view);
  }

  void STDMETHODCALLTYPE CreateSampler(const D3D12_SAMPLER_DESC* desc, Handle to) final {
    Base::CreateSampler(desc, to);
    Descriptor view{DescriptorKind::Sampler, desc != nullptr};
    // The newer description only adds flags at the end.
    static_assert(offsetof(D3D12_SAMPLER_DESC2, Flags) == sizeof *desc);
    if (desc) std::memcpy(&view.sampler, desc, sizeof *desc);
    write(D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER, to, view);
  }

  void STDMETHODCALLTYPE CreateSampler2(const D3D12_SAMPLER_DESC2* desc, Handle to) final {
    Base::CreateSampler2(desc, to);
    Descriptor view{DescriptorKind::Sampler, desc != nullptr};
    if (desc) view.sampler = *desc;
    write(D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER, to, view);
  }

  void STDMETHODCALLTYPE CopyDescriptors(UINT to_count, const Handle* to_starts,
                                         const UINT* to_sizes, UINT from_count,
                                         const Handle* from_starts, const UINT* from_sizes,
                                         D3D12_DESCRIPTOR_HEAP_TYPE type) final {
    const auto is_single = [](UINT size) { return size == 1; };
    const bool gathers =
        to_count == 1 && to_starts && from_starts && to_sizes && *to_sizes == from_count &&
        (!from_sizes || std::all_of(from_sizes, from_sizes + from_count, is_single));
    if (!gathers || !is_heap_type(type) ||
        !heaps_[type].gather(to_starts->ptr, {from_starts, from_count}))
      return copy_slowly(to_count, to_starts, to_sizes, from_count, from_starts, from_sizes, type);
    Base::CopyDescriptors(to_count, to_starts, to_sizes, from_count, from_starts, from_sizes, type);
  }

  void STDMETHODCALLTYPE CopyDescriptorsSimple(UINT count, Handle to, Handle from,
                                               D3D12_DESCRIPTOR_HEAP_TYPE type) final {
    if (count != 1 || !is_heap_type(type) || !heaps_[type].copy_one(to.ptr, from.ptr))
      return copy_slowly(count, to, from, type);
    Base::CopyDescriptorsSimple(count, to, from, type);
  }

 private:
  [[gnu::noinline]] void copy_slowly(UINT to_count, const Handle* to_starts, const UINT* to_sizes,
                                     UINT from_count, const Handle* from_starts,
                                     const UINT* from_sizes, D3D12_DESCRIPTOR_HEAP_TYPE type) {
    if (is_heap_type(type)) {
      record::copy_descriptors(*this->object(), type, {to_count, to_starts, to_sizes},
                               {from_count, from_starts, from_sizes});
    }
    Base::CopyDescriptors(to_count, to_starts, to_sizes, from_count, from_starts, from_sizes, type);
  }

  [[gnu::noinline]] void copy_slowly(UINT count, Handle to, Handle from,
                                     D3D12_DESCRIPTOR_HEAP_TYPE type) {
    if (is_heap_type(type)) record::copy_descriptors(*this->object(), type, count, to, from);
    Base::CopyDescriptorsSimple(count, to, from, type);
  }

  static bool is_heap_type(uint32_t type) { return type < D3D12_DESCRIPTOR_HEAP_TYPE_NUM_TYPES; }

  void write(D3D12_DESCRIPTOR_HEAP_TYPE type, Handle to, const Descriptor& descriptor) {
    record::write_descriptor(*this->object(), type, to, descriptor);
  }

  record::HeapIndex* heaps_ = record::descriptor_heaps(*this->object());
};

}  // namespace fp::intercept

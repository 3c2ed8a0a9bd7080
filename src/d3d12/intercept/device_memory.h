// The part of the device's wrapper that makes heaps and resources.
#pragma once

#include "d3d12/intercept/classes.h"

namespace fp::intercept {

// A ResourceOrigin as the program's arguments, which are read only if the runtime accepted them.
struct ResourceArguments {
  ID3D12Heap* heap = nullptr;
  uint64_t heap_offset = 0;
  bool reserved = false;
  bool shared = false;
  D3D12_HEAP_FLAGS heap_flags{};  // Of a committed resource.
  D3D12_RESOURCE_STATES state = D3D12_RESOURCE_STATE_COMMON;
  std::optional<D3D12_BARRIER_LAYOUT> layout;
  const D3D12_CLEAR_VALUE* clear = nullptr;
  uint32_t format_count = 0;
  const DXGI_FORMAT* formats = nullptr;

  record::ResourceOrigin origin() const {
    record::ResourceOrigin result{.heap_offset = heap_offset,
                                  .reserved = reserved,
                                  .shared = shared,
                                  .state = state,
                                  .layout = layout};
    if (const Wrapper* const wrapper = wrapper_of(heap)) result.heap = wrapper->object();
    if (clear) result.clear_value = *clear;
    if (formats) result.castable_formats.assign(formats, formats + format_count);
    return result;
  }
};

template <class Base>
class DeviceMemory : public Base {
 public:
  using Base::Base;

  HRESULT STDMETHODCALLTYPE CreateHeap(const D3D12_HEAP_DESC* desc, REFIID iid, void** out) final {
    return adopt_heap({Base::CreateHeap(desc, iid, out), iid, out}, desc);
  }

  HRESULT STDMETHODCALLTYPE CreateHeap1(const D3D12_HEAP_DESC* desc,
                                        ID3D12ProtectedResourceSession* session, REFIID iid,
                                        void** out) final {
    return adopt_heap({Base::CreateHeap1(desc, session, iid, out), iid, out}, desc);
  }

  HRESULT STDMETHODCALLTYPE OpenExistingHeapFromAddress(const void* address, REFIID iid,
                                                        void** out) final {
    return adopt_heap({Base::OpenExistingHeapFromAddress(address, iid, out), iid, out});
  }

  HRESULT STDMETHODCALLTYPE OpenExistingHeapFromAddress1(const void* address, SIZE_T size,
                                                         REFIID iid, void** out) final {
    return adopt_heap({Base::OpenExistingHeapFromAddress1(address, size, iid, out), iid, out});
  }

  HRESULT STDMETHODCALLTYPE OpenExistingHeapFromFileMapping(HANDLE mapping, REFIID iid,
                                                            void** out) final {
    return adopt_heap({Base::OpenExistingHeapFromFileMapping(mapping, iid, out), iid, out});
  }

  // The object is one of three kinds, and each step passes on what is not of its own.
  HRESULT STDMETHODCALLTYPE OpenSharedHandle(HANDLE handle, REFIID iid, void** out) final {
    HRESULT result = Base::OpenSharedHandle(handle, iid, out);
    result = adopt_resource({result, iid, out}, {.shared = true});
    result = adopt_heap({result, iid, out});
    return adopt_fence({result, iid, out}, this->object());
  }

  HRESULT STDMETHODCALLTYPE CreateCommittedResource(
      const D3D12_HEAP_PROPERTIES* heap, D3D12_HEAP_FLAGS flags, const D3D12_RESOURCE_DESC* desc,
      D3D12_RESOURCE_STATES state, const D3D12_CLEAR_VALUE* clear, REFIID iid, void** out) final {
    const HRESULT result = Base::CreateCommittedResource(heap, flags, desc, state, clear, iid, out);
    return adopt_resource({result, iid, out},
                          {.heap_flags = flags, .state = state, .clear = clear});
  }

  HRESULT STDMETHODCALLTYPE CreateCommittedResource1(
      const D3D12_HEAP_PROPERTIES* heap, D3D12_HEAP_FLAGS flags, const D3D12_RESOURCE_DESC* desc,
      D3D12_RESOURCE_STATES state, const D3D12_CLEAR_VALUE* clear,
      ID3D12ProtectedResourceSession* session, REFIID iid, void** out) final {
    const HRESULT result =
        Base::CreateCommittedResource1(heap, flags, desc, state, clear, session, iid, out);
    return adopt_resource({result, iid, out},
                          {.heap_flags = flags, .state = state, .clear = clear});
  }

  HRESULT STDMETHODCALLTYPE CreateCommittedResource2(
      const D3D12_HEAP_PROPERTIES* heap, D3D12_HEAP_FLAGS flags, const D3D12_RESOURCE_DESC1* desc,
      D3D12_RESOURCE_STATES state, const D3D12_CLEAR_VALUE* clear,
      ID3D12ProtectedResourceSession* session, REFIID iid, void** out) final {
    const HRESULT result =
        Base::CreateCommittedResource2(heap, flags, desc, state, clear, session, iid, out);
    return adopt_resource({result, iid, out},
                          {.heap_flags = flags, .state = state, .clear = clear});
  }

  HRESULT STDMETHODCALLTYPE CreateCommittedResource3(
      const D3D12_HEAP_PROPERTIES* heap, D3D12_HEAP_FLAGS flags, const D3D12_RESOURCE_DESC1* desc,
      D3D12_BARRIER_LAYOUT layout, const D3D12_CLEAR_VALUE* clear,
      ID3D12ProtectedResourceSession* session, UINT32 format_count, const DXGI_FORMAT* formats,
      REFIID iid, void** out) final {
    const HRESULT result = Base::CreateCommittedResource3(heap, flags, desc, layout, clear, session,
                                                          format_count, formats, iid, out);
    return adopt_resource({result, iid, out}, {.heap_flags = flags,
                                               .layout = layout,
                                               .clear = clear,
                                               .format_count = format_count,
                                               .formats = formats});
  }

  HRESULT STDMETHODCALLTYPE CreatePlacedResource(ID3D12Heap* heap, UINT64 offset,
                                                 const D3D12_RESOURCE_DESC* desc,
                                                 D3D12_RESOURCE_STATES state,
                                                 const D3D12_CLEAR_VALUE* clear, REFIID iid,
                                                 void** out) final {
    const HRESULT result = Base::CreatePlacedResource(heap, offset, desc, state, clear, iid, out);
    return adopt_resource({result, iid, out},
                          {.heap = heap, .heap_offset = offset, .state = state, .clear = clear});
  }

  HRESULT STDMETHODCALLTYPE CreatePlacedResource1(ID3D12Heap* heap, UINT64 offset,
                                                  const D3D12_RESOURCE_DESC1* desc,
                                                  D3D12_RESOURCE_STATES state,
                                                  const D3D12_CLEAR_VALUE* clear, REFIID iid,
                                                  void** out) final {
    const HRESULT result = Base::CreatePlacedResource1(heap, offset, desc, state, clear, iid, out);
    return adopt_resource({result, iid, out},
                          {.heap = heap, .heap_offset = offset, .state = state, .clear = clear});
  }

  HRESULT STDMETHODCALLTYPE CreatePlacedResource2(ID3D12Heap* heap, UINT64 offset,
                                                  const D3D12_RESOURCE_DESC1* desc,
                                                  D3D12_BARRIER_LAYOUT layout,
                                                  const D3D12_CLEAR_VALUE* clear,
                                                  UINT32 format_count, const DXGI_FORMAT* formats,
                                                  REFIID iid, void** out) final {
    const HRESULT result = Base::CreatePlacedResource2(heap, offset, desc, layout, clear,
                                                       format_count, formats, iid, out);
    return adopt_resource({result, iid, out}, {.heap = heap,
                                               .heap_offset = offset,
                                               .layout = layout,
                                               .clear = clear,
                                               .format_count = format_count,
                                               .formats = formats});
  }

  HRESULT STDMETHODCALLTYPE CreateReservedResource(const D3D12_RESOURCE_DESC* desc,
                                                   D3D12_RESOURCE_STATES state,
                                                   const D3D12_CLEAR_VALUE* clear, REFIID iid,
                                                   void** out) final {
    const HRESULT result = Base::CreateReservedResource(desc, state, clear, iid, out);
    return adopt_resource({result, iid, out}, {.reserved = true, .state = state, .clear = clear});
  }

  HRESULT STDMETHODCALLTYPE CreateReservedResource1(const D3D12_RESOURCE_DESC* desc,
                                                    D3D12_RESOURCE_STATES state,
                                                    const D3D12_CLEAR_VALUE* clear,
                                                    ID3D12ProtectedResourceSession* session,
                                                    REFIID iid, void** out) final {
    const HRESULT result = Base::CreateReservedResource1(desc, state, clear, session, iid, out);
    return adopt_resource({result, iid, out}, {.reserved = true, .state = state, .clear = clear});
  }

  HRESULT STDMETHODCALLTYPE CreateReservedResource2(const D3D12_RESOURCE_DESC* desc,
                                                    D3D12_BARRIER_LAYOUT layout,
                                                    const D3D12_CLEAR_VALUE* clear,
                                                    ID3D12ProtectedResourceSession* session,
                                                    UINT32 format_count, const DXGI_FORMAT* formats,
                                                    REFIID iid, void** out) final {
    const HRESULT result = Base::CreateReservedResource2(desc, layout, clear, session, format_count,
                                                         formats, iid, out);
    return adopt_resource({result, iid, out}, {.reserved = true,
                                               .layout = layout,
                                               .clear = clear,
                                               .format_count = format_count,
                                               .formats = formats});
  }

 private:
  static record::ObjectPtr with_residency(record::ObjectPtr made, D3D12_HEAP_FLAGS flags) {
    if (made && (flags & D3D12_HEAP_FLAG_CREATE_NOT_RESIDENT)) record::change_residency(*made, -1);
    return made;
  }

  HRESULT adopt_heap(Answer answer, const D3D12_HEAP_DESC* desc = nullptr) noexcept {
    const record::ObjectPtr& device = this->object();
    return adopt<ID3D12Heap>(answer, kHeap, device, [&](ID3D12Heap* real) {
      return with_residency(record::add_heap(device, real),
                            desc ? desc->Flags : D3D12_HEAP_FLAG_NONE);
    });
  }

  HRESULT adopt_resource(Answer answer, const ResourceArguments& arguments) noexcept {
    const record::ObjectPtr& device = this->object();
    return adopt<ID3D12Resource>(answer, kResource, device, [&](ID3D12Resource* real) {
      return with_residency(record::add_resource(device, real, arguments.origin()),
                            arguments.heap_flags);
    });
  }
};

}  // namespace fp::intercept

// The part of the device's wrapper that tells the recorder what is resident.
#pragma once

#include "d3d12/intercept/classes.h"

namespace fp::intercept {

template <class Base>
class DeviceResidency : public Base {
 public:
  using Base::Base;

  HRESULT STDMETHODCALLTYPE MakeResident(UINT count, ID3D12Pageable* const* objects) final {
    return counted(Base::MakeResident(count, objects), count, objects, 1);
  }

  HRESULT STDMETHODCALLTYPE EnqueueMakeResident(D3D12_RESIDENCY_FLAGS flags, UINT count,
                                                ID3D12Pageable* const* objects, ID3D12Fence* fence,
                                                UINT64 value) final {
    return counted(Base::EnqueueMakeResident(flags, count, objects, fence, value), count, objects,
                   1);
  }

  HRESULT STDMETHODCALLTYPE Evict(UINT count, ID3D12Pageable* const* objects) final {
    return counted(Base::Evict(count, objects), count, objects, -1);
  }

 private:
  static HRESULT counted(HRESULT result, UINT count, ID3D12Pageable* const* objects, int change) {
    for (UINT i = 0; SUCCEEDED(result) && objects && i < count; ++i) {
      if (const Wrapper* wrapper = wrapper_of(objects[i]))
        record::change_residency(*wrapper->object(), change);
    }
    return result;
  }
};

}  // namespace fp::intercept

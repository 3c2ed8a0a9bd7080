// The parts of a wrapper that go with IUnknown, ID3D12Object and ID3D12DeviceChild.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "d3d12/api/forwarders.h"
#include "d3d12/intercept/object_names.h"
#include "d3d12/intercept/wrapper.h"
#include "d3d12/intercept/wrappers.h"

namespace fp::intercept {

// Every method calls through real() anew, since a runtime may swap an object's vtable.
template <class Family>
class Unknown : public Family::Interface, public Wrapper {
 public:
  using Interface = Family::Interface;

  explicit Unknown(Parts parts) : Wrapper(static_cast<Interface*>(this), std::move(parts)) {}

  Interface* real() const { return reinterpret_cast<Interface*>(real_unknown()); }

  HRESULT STDMETHODCALLTYPE QueryInterface(REFIID iid, void** out) final {
    return query_interface(iid, out);
  }
  ULONG STDMETHODCALLTYPE AddRef() final { return add_ref(); }
  ULONG STDMETHODCALLTYPE Release() final { return release(); }

  bool implements(REFIID iid) const final {
    return std::ranges::contains(Family::versions(), iid) ||
           std::ranges::contains(Family::bases(), iid);
  }

  size_t method_count() const final {
    struct Longer : Interface {
      virtual void next() = 0;
    };
    // In the Itanium ABI, a pointer to a virtual method starts with its offset in the vtable,
    // plus 1.
    return std::bit_cast<std::array<uintptr_t, 2>>(&Longer::next)[0] / sizeof(void*);
  }
};

template <class Forwarder>
class Named : public Forwarder {
 public:
  using Forwarder::Forwarder;

  HRESULT STDMETHODCALLTYPE SetName(const WCHAR* name) final {
    const HRESULT result = this->real()->SetName(name);
    if (SUCCEEDED(result) && !this->destroyed) note_name(*this->object(), name);
    return result;
  }

  HRESULT STDMETHODCALLTYPE SetPrivateData(REFGUID key, UINT size, const void* data) final {
    const HRESULT result = this->real()->SetPrivateData(key, size, data);
    if (SUCCEEDED(result) && !this->destroyed) note_private_data(*this->object(), key, size, data);
    return result;
  }

  // The runtime only counts references on `data` and gives it back, so a wrapper stays one.
  HRESULT STDMETHODCALLTYPE SetPrivateDataInterface(REFGUID key, const IUnknown* data) final {
    if (data) this->has_destructors = true;
    return this->real()->SetPrivateDataInterface(key, data);
  }
};

// The runtime's `result`, with the object that it gave out replaced by its wrapper.
inline HRESULT rewrapped(HRESULT result, REFIID iid, void** inout) noexcept {
  if (FAILED(result)) return result;
  const HRESULT wrapped = rewrap(iid, inout);
  return FAILED(wrapped) ? wrapped : result;
}

template <class Forwarder>
class DeviceChild : public Named<Forwarder> {
 public:
  using Named<Forwarder>::Named;

  HRESULT STDMETHODCALLTYPE GetDevice(REFIID iid, void** out) final {
    return rewrapped(this->real()->GetDevice(iid, out), iid, out);
  }
};

// The wrapper of a child that needs nothing more, or the base of one that does.
template <template <class> class Forwarder, class Family>
using Child = DeviceChild<Forwarder<Unknown<Family>>>;

}  // namespace fp::intercept

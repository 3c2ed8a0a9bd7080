#include "d3d12/replay/runtime_proxy.h"

#include <atomic>

#include "d3d12/api/proxies.h"
#include "d3d12/api/unwrap.h"
#include "launch/runtime_guard.h"

namespace fp {
namespace {

// Asks a proxy for the runtime's own object, with no reference.
constexpr IID kRealObject{
    0x6f0c1b52, 0x7d3e, 0x4a19, {0x9b, 0x64, 0x2e, 0xc5, 0x80, 0x1f, 0xd7, 0x3a}};

// One reference to an object of the runtime.
struct Real {
  void* object;
  Convention convention;

  template <class Result, class... Parameters>
  [[gnu::noinline]] Result call(const char* name, size_t slot,
                                std::type_identity_t<Parameters>... arguments) const {
    const InRuntime inside(name);
    void* const method = (*static_cast<void***>(object))[slot];
#if defined(__x86_64__) && !defined(_WIN32)
    if (convention == Convention::Microsoft)
      return call_as_microsoft<Result, Parameters...>(method, arguments...);
#endif
    return reinterpret_cast<Result (*)(void*, Parameters...)>(method)(object, arguments...);
  }

  // Apart, since GCC merges two calls in one function that differ only in their convention.
  template <class Result, class... Parameters>
  [[gnu::noinline]] Result call_as_microsoft(void* method,
                                             std::type_identity_t<Parameters>... arguments) const {
    using Method = Result(__attribute__((ms_abi))*)(void*, Parameters...);
    return reinterpret_cast<Method>(method)(object, arguments...);
  }

  HRESULT query(const IID& iid, void** out) const {
    return call<HRESULT, const IID&, void**>("QueryInterface", 0, iid, out);
  }
  void release() const { call<ULONG>("Release", 2); }
};

// Puts a proxy in place of the object that a call gave.
HRESULT wrap(HRESULT result, const IID& iid, void** out, Convention convention);

template <class Interface>
class Proxy : public Interface {
 public:
  explicit Proxy(Real real) : real_(real) {}
  virtual ~Proxy() { real_.release(); }

  HRESULT STDMETHODCALLTYPE QueryInterface(REFIID iid, void** out) override {
    if (iid == kRealObject) {
      *out = real_.object;
      return S_OK;
    }
    const HRESULT result = real_.query(iid, out);
    if (FAILED(result) || *out != real_.object) return made(result, iid, out);
    real_.release();
    AddRef();
    *out = static_cast<Interface*>(this);
    return result;
  }

  ULONG STDMETHODCALLTYPE AddRef() override { return ++references_; }

  ULONG STDMETHODCALLTYPE Release() override {
    const ULONG left = --references_;
    if (left == 0) delete this;
    return left;
  }

 protected:
  template <class Result, class... Parameters>
  Result call(const char* name, size_t slot, std::type_identity_t<Parameters>... arguments) {
    return real_.call<Result, Parameters...>(name, slot, arguments...);
  }

  HRESULT made(HRESULT result, const IID& iid, void** out) {
    return wrap(result, iid, out, real_.convention);
  }

 private:
  Real real_;
  std::atomic<ULONG> references_ = 1;
};

HRESULT wrap(HRESULT result, const IID& iid, void** out, Convention convention) {
  if (FAILED(result) || !out || !*out) return result;
  const Real real{*out, convention};
  if (IUnknown* const proxy = api::proxy::make<Proxy>(iid, real)) {
    *out = proxy;
  } else if (convention != Convention::Native) {
    real.release();
    *out = nullptr;
    return E_NOINTERFACE;
  }
  return result;
}

}  // namespace

IUnknown* api::forward::unwrap(IUnknown* object) noexcept {
  void* real = nullptr;
  return SUCCEEDED(object->QueryInterface(kRealObject, &real)) ? static_cast<IUnknown*>(real)
                                                               : object;
}

Com<ID3D12Device> proxy_for(void* device, Convention convention) {
  Com<ID3D12Device> proxy;
  void** const out = proxy.out();
  *out = device;
  wrap(S_OK, proxy.iid(), out, convention);
  return proxy;
}

}  // namespace fp

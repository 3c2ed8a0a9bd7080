#include "d3d12/intercept/recognition.h"

#include <array>

#include "d3d12/api/unwrap.h"
#include "d3d12/intercept/registry.h"
#include "d3d12/intercept/tear_off.h"
#include "d3d12/intercept/wrappers.h"

namespace fp::intercept {
namespace {

// The vtables of the wrappers' classes, in an open hash table that never loses an entry. There are
// about twenty classes.
constinit std::array<std::atomic<uintptr_t>, 256> vtables{};

// In every class, Wrapper follows the interface, which is one pointer.
constexpr size_t kWrapperOffset = sizeof(void*);

uintptr_t vtable_address(const IUnknown* object) {
  uintptr_t vtable = 0;
  std::memcpy(&vtable, static_cast<const void*>(object), sizeof vtable);
  return vtable;
}

std::atomic<uintptr_t>& slot(uintptr_t vtable, size_t attempt) {
  return vtables[(vtable / sizeof(void*) + attempt) % vtables.size()];
}

Wrapper* wrapper_after(IUnknown* face) {
  return reinterpret_cast<Wrapper*>(reinterpret_cast<char*>(face) + kWrapperOffset);
}

bool has_our_vtable(const IUnknown* object) {
  const uintptr_t vtable = vtable_address(object);
  for (size_t attempt = 0;; ++attempt) {
    const uintptr_t known = slot(vtable, attempt).load(std::memory_order_relaxed);
    if (known == 0) return false;
    if (known == vtable) return true;
  }
}

}  // namespace

void learn_class(const Wrapper& wrapper) noexcept {
  if (wrapper_after(wrapper.face()) != &wrapper || has_our_vtable(wrapper.face())) return;
  const uintptr_t vtable = vtable_address(wrapper.face());
  for (size_t attempt = 0;; ++attempt) {
    uintptr_t known = 0;
    if (slot(vtable, attempt).compare_exchange_strong(known, vtable) || known == vtable) return;
  }
}

// Here and in unwrap, the registry also finds a wrapper to which an overlay gave another vtable.
Wrapper* wrapper_of(IUnknown* object) noexcept {
  if (!object) return nullptr;
  if (has_our_vtable(object)) return wrapper_after(object);
  if (Wrapper* const owner = as_tear_off(object).owner) return owner;
  return find_wrapper(object);
}

IUnknown* unwrap(IUnknown* object) noexcept {
  if (!object) return nullptr;
  if (has_our_vtable(object)) return wrapper_after(object)->real_unknown();
  if (IUnknown* const real = as_tear_off(object).real) return real;
  return static_cast<IUnknown*>(real_if_face(object));
}

const void* identity_of(IUnknown* object) noexcept {
  void* identity = nullptr;
  if (FAILED(object->QueryInterface(__uuidof(IUnknown), &identity)) || !identity) return nullptr;
  static_cast<IUnknown*>(identity)->Release();
  return identity;
}

Wrapper* wrapper_by_identity(IUnknown* object) noexcept {
  Wrapper* const wrapper = wrapper_of(object);
  return wrapper || !object ? wrapper : find_wrapper(identity_of(object));
}

record::ObjectPtr recorded(IUnknown* wrapper_or_real) noexcept {
  const Wrapper* const wrapper = wrapper_by_identity(wrapper_or_real);
  return wrapper ? wrapper->object() : nullptr;
}

}  // namespace fp::intercept

IUnknown* fp::api::forward::unwrap(IUnknown* object) noexcept { return intercept::unwrap(object); }

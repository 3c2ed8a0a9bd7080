// Stands in for an interface that has no wrapper, such as a debug layer's or a vendor's. Calls go
// to the runtime, with wrappers among the first arguments unwrapped, and QueryInterface leads back
// to the wrapper.
#pragma once

#include "d3d12/intercept/wrapper.h"

namespace fp::intercept {

// Takes over the reference on `real`, which is an `iid` of `owner`'s object, unless it throws.
// Where `real` is the owner's own pointer, the interface is a newer version of the owner's, and the
// methods that the two share go to the owner.
// It lives as long as the owner does, even with no reference: vendors' libraries ask for an
// interface once, release it, and keep the pointer.
IUnknown* tear_off(Wrapper& owner, REFIID iid, IUnknown* real);

// The owner's object is gone. Frees those that have no reference.
void free_tear_offs(Wrapper& owner) noexcept;

struct TornOff {
  Wrapper* owner = nullptr;
  IUnknown* real = nullptr;
};

// Both null if `object`, which is any COM object, is not a tear-off.
TornOff as_tear_off(const IUnknown* object) noexcept;

}  // namespace fp::intercept

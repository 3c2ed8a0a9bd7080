// Tells wrappers from other objects, quickly enough for every argument of every call.
#pragma once

#include "d3d12/intercept/wrapper.h"

namespace fp::intercept {

// Makes wrappers of this one's class quick to recognise: by their vtable, with no lock.
void learn_class(const Wrapper& wrapper) noexcept;

// The wrapper that `object` is, is a tear-off of, or lies behind. Null for null, and for an object
// that has none. It calls nothing of `object`.
Wrapper* wrapper_of(IUnknown* object) noexcept;

// Also finds the wrapper from another interface of the runtime's object, by asking for its
// IUnknown.
Wrapper* wrapper_by_identity(IUnknown* object) noexcept;

// The object's IUnknown, with no reference added. Null if it gives none.
const void* identity_of(IUnknown* object) noexcept;

inline ObjectId id_of(IUnknown* object) noexcept {
  const Wrapper* const wrapper = wrapper_of(object);
  return wrapper ? wrapper->id() : ObjectId::None;
}

}  // namespace fp::intercept

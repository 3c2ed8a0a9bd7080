// Finds the wrapper of a pointer without touching what it points to.
#pragma once

#include "d3d12/intercept/wrapper.h"

namespace fp::intercept {

// `pointer` is a wrapper's face, the runtime's object behind it, or that object's identity. The
// result is null, or valid while the caller holds a reference on the object.
Wrapper* find_wrapper(const void* pointer) noexcept;

// The runtime's object if `value` is a wrapper's face, or else `value`, which may be any number.
void* real_if_face(void* value) noexcept;

void register_pointer(const void* pointer, Wrapper& wrapper);
void forget_pointer(const void* pointer, const Wrapper& wrapper) noexcept;

// The right to make the one wrapper of an object. A thread that asks while another has it waits, so
// that threads to which the runtime gave the same object get the same wrapper.
class Claim {
 public:
  explicit Claim(const void* identity);
  Claim(const Claim&) = delete;
  Claim& operator=(const Claim&) = delete;
  ~Claim();

  // Null if the caller is to make it.
  Wrapper* existing() const { return existing_; }

 private:
  const void* identity_;
  Wrapper* existing_ = nullptr;
};

}  // namespace fp::intercept

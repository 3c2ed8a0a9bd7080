// Keeps an object alive without taking a reference that the program could count: while it is held,
// the program's last Release is put off.
#pragma once

#include "d3d12/record/object.h"

namespace fp::record {

class Hold {
 public:
  Hold() = default;
  // Empty if the object is gone, or about to be.
  explicit Hold(ObjectPtr object);
  Hold(Hold&& other) noexcept : object_(std::move(other.object_)), counted_(other.counted_) {}
  Hold& operator=(Hold other) noexcept {
    std::swap(object_, other.object_);
    std::swap(counted_, other.counted_);
    return *this;
  }
  ~Hold();

  explicit operator bool() const { return object_ != nullptr; }
  Object* operator->() const { return object_.get(); }
  Object& operator*() const { return *object_; }
  const ObjectPtr& shared() const { return object_; }

 private:
  ObjectPtr object_;
  bool counted_ = false;
};

// Makes the releases whose holds have ended. They can run the program's code, so call it with no
// lock held.
void make_put_off_releases() noexcept;

// Whether this is the program's last reference on a device, while some release is put off.
bool leaves_releases_owed(Object& object) noexcept;

// The program's Release, as it would go without the tool's references on a device.
ULONG release_unless_held(Object& object) noexcept;

}  // namespace fp::record

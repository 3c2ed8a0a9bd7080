// An owning pointer to a COM object, and the check of a call's result.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include "d3d12/api/direct3d.h"

namespace fp {

template <class T>
class Com {
 public:
  Com() = default;
  explicit Com(T* shared) : object_(shared) {
    if (object_) object_->AddRef();
  }
  Com(const Com& other) : Com(other.object_) {}
  Com(Com&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Com& operator=(Com other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Com() {
    if (object_) object_->Release();
  }

  T* get() const { return object_; }
  T* operator->() const { return object_; }
  explicit operator bool() const { return object_ != nullptr; }

  // The last two arguments of a call that makes an object: `Create(..., p.iid(), p.out())`.
  static const IID& iid() { return __uuidof(T); }
  void** out() {
    *this = {};
    return reinterpret_cast<void**>(&object_);
  }

 private:
  T* object_ = nullptr;
};

// Empty if the object lacks the interface.
template <class T>
Com<T> query(IUnknown* object) {
  Com<T> result;
  object->QueryInterface(result.iid(), result.out());
  return result;
}

// Throws an Error for a failed runtime, saying that `what` failed and with which result.
void check(HRESULT result, std::string_view what);

}  // namespace fp

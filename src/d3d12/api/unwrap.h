// Copies a program's arguments with the runtime's own objects in place of the wrappers.
#pragma once

#include <forward_list>
#include <memory>

#include "d3d12/api/subobjects.h"
#include "d3d12/api/walks.h"

namespace fp::api::forward {

// The wrappers define this. It is never given null, and returns what is not a wrapper as it is.
IUnknown* unwrap(IUnknown* object) noexcept;

// Memory for the copies that one call needs. It lies on the stack until that runs out.
class Scratch {
 public:
  Scratch() {}  // NOLINT: `= default` would let `Scratch{}` zero the buffer.
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  template <class T>
  T* copy(const T* elements, size_t count) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the elements can be pointers.
    const size_t size = count * sizeof(T);
    return static_cast<T*>(std::memcpy(allocate(size), elements, size));
  }

 private:
  void* allocate(size_t size) {
    if (size > sizeof local_ - used_) [[unlikely]] {
      return spilled_.emplace_front(std::make_unique_for_overwrite<uint8_t[]>(size)).get();
    }
    void* const start = local_ + used_;
    used_ += align_up(size, alignof(uint64_t));
    return start;
  }

  size_t used_ = 0;
  std::forward_list<std::unique_ptr<uint8_t[]>> spilled_;
  alignas(uint64_t) uint8_t local_[4096];
};

template <ObjectPointer T>
T unwrapped(T object) {
  return object ? reinterpret_cast<T>(unwrap(object)) : nullptr;
}

// A copy of `count` structures or interface pointers, which shares with the original whatever
// holds no object. Null stays null.
template <class T>
const T* unwrapped(const T* elements, size_t count, Scratch& scratch);

// Changes a structure that is already a copy.
class Unwrapper : public Visitor {
 public:
  explicit Unwrapper(Scratch& scratch) : scratch_(scratch) {}

  void scalar(Name, const auto&) {}
  void run_value(Name, uint64_t, RunValue) {}
  void text(Name, const void*) {}
  void shader(Name, const D3D12_SHADER_BYTECODE&) {}
  void blob(Name, const void*, Blob) {}

  void object(Name, auto*& object) { object = unwrapped(object); }

  template <class T, class Element>
  void pointer(Name, T*& elements, Pointer<Element> shape) {
    if constexpr (kHoldsObjects<std::remove_const_t<T>>) {
      elements = unwrapped(elements, shape.count, scratch_);
    }
  }

 private:
  Scratch& scratch_;
};

template <class T>
void unwrap_copy(T& copy, Scratch& scratch) {
  Unwrapper unwrapper(scratch);
  walk(unwrapper, nullptr, copy);
}

inline void unwrap_copy(D3D12_PIPELINE_STATE_STREAM_DESC& copy, Scratch& scratch) {
  if (!copy.pPipelineStateSubobjectStream) return;
  copy.pPipelineStateSubobjectStream =
      scratch.copy(static_cast<uint8_t*>(copy.pPipelineStateSubobjectStream), copy.SizeInBytes);
  D3D12_PIPELINE_STATE_STREAM_DESC rest = copy;
  for (StreamSubobject subobject{}; take_subobject(rest, subobject);) {
    with_payload_type(subobject.Type, [&]<class T>() {
      if constexpr (kHoldsObjects<T>) {
        unwrap_copy(writable(*static_cast<const T*>(subobject.pDesc)), scratch);
      }
    });
  }
}

// The subobjects move, so those that point at each other must follow.
inline void unwrap_copy(D3D12_STATE_OBJECT_DESC& copy, Scratch& scratch) {
  if (!copy.pSubobjects) return;
  const D3D12_STATE_OBJECT_DESC original = copy;
  D3D12_STATE_SUBOBJECT* const moved = scratch.copy(copy.pSubobjects, copy.NumSubobjects);
  copy.pSubobjects = moved;
  const auto follow = [&](const D3D12_STATE_SUBOBJECT*& sibling) {
    const uint32_t index = subobject_index(original, sibling);
    if (index < original.NumSubobjects) sibling = moved + index;
  };

  for (D3D12_STATE_SUBOBJECT& subobject : std::span(moved, copy.NumSubobjects)) {
    if (!subobject.pDesc) continue;
    with_payload_type(subobject.Type, [&]<class T>() {
      const auto* const payload = static_cast<const T*>(subobject.pDesc);
      if constexpr (std::is_same_v<T, D3D12_SUBOBJECT_TO_EXPORTS_ASSOCIATION>) {
        T* const association = scratch.copy(payload, 1);
        follow(association->pSubobjectToAssociate);
        subobject.pDesc = association;
      } else if constexpr (std::is_same_v<T, D3D12_GENERIC_PROGRAM_DESC>) {
        if (!payload->ppSubobjects) return;
        T* const program = scratch.copy(payload, 1);
        auto* const parts = scratch.copy(payload->ppSubobjects, payload->NumSubobjects);
        for (uint32_t i = 0; i < payload->NumSubobjects; ++i) follow(parts[i]);
        program->ppSubobjects = parts;
        subobject.pDesc = program;
      } else if constexpr (kHoldsObjects<T>) {
        subobject.pDesc = unwrapped(payload, 1, scratch);
      }
    });
  }
}

template <class T>
const T* unwrapped(const T* elements, size_t count, Scratch& scratch) {
  if (!elements) return nullptr;
  T* const copies = scratch.copy(elements, count);
  for (size_t i = 0; i < count; ++i) unwrap_copy(copies[i], scratch);
  return copies;
}

}  // namespace fp::api::forward

// One walk over a call's arguments serves encoding, decoding, printing and unwrapping.
//
// `walk_members(v, s)` calls `walk` for each member of `s`, with a shape where its C++ type does
// not say enough. `walk` calls one of these on the visitor, with the member's name (null for an
// array's element) and the member: scalar, index, run_value, object, text, shader, blob, pointer.
#pragma once

#include <cstring>
#include <type_traits>

#include "d3d12/api/direct3d.h"
#include "format/byte_stream.h"

namespace fp::api {

static_assert(sizeof(void*) == 8, "SIZE_T and handles are encoded as they lie in memory");

using Name = const char*;

// Whether a pointer to one or more elements may be null.
enum Presence : bool { kOptional, kRequired };

// The shapes.
struct Plain {};
struct Address {};
struct Index {
  uint32_t limit;
};
struct Blob {
  uint64_t size;
  Presence presence;
};
template <class Element>
struct Pointer {
  uint64_t count;
  Presence presence;
  bool is_array;
  Element element;
};

template <class Element = Plain>
Pointer<Element> one(Presence presence, Element element = {}) {
  return {1, presence, false, element};
}

template <class Element = Plain>
Pointer<Element> many(uint64_t count, Presence presence, Element element = {}) {
  return {count, presence, true, element};
}

// The integers that mean something only in the run that made them.
enum class RunValue { GpuAddress, CpuHandle, GpuHandle };

struct Visitor {
  // One that fills writes every member that it is shown, and has allocate(size) for zeroed memory.
  // The others must write nothing, because they are shown the program's own constant data.
  static constexpr bool kFills = false;

  void open_struct(Name) {}
  void close_struct() {}
  void open_array(Name) {}
  void close_array() {}

  // The state object being walked, whose subobjects refer to each other.
  const D3D12_STATE_OBJECT_DESC* state_object = nullptr;
};

template <class T>
concept ObjectPointer = std::is_pointer_v<T> && std::is_convertible_v<T, IUnknown*>;

template <class T>
inline constexpr bool kHoldsObjects = ObjectPointer<T>;

// The bytes that a call's encoding takes, or 0 where that varies.
template <class T>
inline constexpr size_t kFixedSize = 0;

// An unsigned member's or an enum's value. A program or a damaged file can put anything in an enum,
// and it is undefined to load such a value as one.
template <class T>
uint64_t number(const T& member) {
  uint64_t value = 0;
  std::memcpy(&value, &member, sizeof member);
  return value;
}

template <class T>
T& writable(const T& value) {
  return const_cast<T&>(value);
}

template <class V, class T>
void walk(V& v, Name name, T& value, Plain = {}) {
  if constexpr (Scalar<T>) {
    v.scalar(name, value);
  } else if constexpr (std::is_array_v<T>) {
    v.open_array(name);
    for (auto& element : value) walk(v, nullptr, element);
    v.close_array();
  } else if constexpr (ObjectPointer<T>) {
    v.object(name, value);
  } else if constexpr (std::is_same_v<T, LPCSTR> || std::is_same_v<T, LPCWSTR>) {
    v.text(name, value);
  } else if constexpr (std::is_same_v<T, D3D12_CPU_DESCRIPTOR_HANDLE>) {
    v.run_value(name, value.ptr, RunValue::CpuHandle);
  } else if constexpr (std::is_same_v<T, D3D12_GPU_DESCRIPTOR_HANDLE>) {
    v.run_value(name, value.ptr, RunValue::GpuHandle);
  } else if constexpr (std::is_same_v<T, D3D12_SHADER_BYTECODE>) {
    v.shader(name, value);
  } else {
    v.open_struct(name);
    walk_members(v, value);
    v.close_struct();
  }
}

template <class V>
void walk(V& v, Name name, uint64_t& address, Address) {
  v.run_value(name, address, RunValue::GpuAddress);
}

template <class V, class T>
void walk(V& v, Name name, T& index, Index shape) {
  v.index(name, index, shape);
}

template <class V>
void walk(V& v, Name name, const void*& bytes, Blob shape) {
  v.blob(name, bytes, shape);
}

template <class V, class T, class Element>
void walk(V& v, Name name, T*& pointer, Pointer<Element> shape) {
  v.pointer(name, pointer, shape);
}

// Walks a void pointer that leads to T.
template <class T, class V, class Element>
void walk_as(V& v, Name name, const void*& pointer, Pointer<Element> shape) {
  const T* typed = static_cast<const T*>(pointer);
  v.pointer(name, typed, shape);
  if constexpr (V::kFills) pointer = typed;
}

// For a visitor's pointer(): walks the elements that are there.
template <class V, class T, class Element>
void walk_elements(V& v, const T* elements, Pointer<Element> shape) {
  for (uint64_t i = 0; i < shape.count; ++i) {
    walk(v, nullptr, writable(elements[i]), shape.element);
  }
}

}  // namespace fp::api

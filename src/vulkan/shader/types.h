// SPIR-V's types, as rows of scalars and as bytes in a buffer.
#pragma once

#include "vulkan/shader/binary.h"

namespace fp::vk::spirv {

// docs/cpu.md states these.
constexpr uint32_t kDeepestType = 64;
constexpr uint64_t kMostScalars = 1 << 18;

// It comes from the member of a struct in which the matrix lies.
struct MatrixLayout {
  uint32_t stride = 0;
  bool by_rows = false;

  bool operator==(const MatrixLayout&) const = default;
};

struct Type;

struct Member {
  const Type* type = nullptr;
  uint64_t first_scalar = 0;
  uint32_t offset = 0;
  MatrixLayout matrix;
};

struct Type {
  bool is(Op which) const { return op == which; }
  bool is_array() const { return is(Op::OpTypeArray) || is(Op::OpTypeRuntimeArray); }
  // Its parts are all `element`.
  bool is_series() const { return is_array() || is(Op::OpTypeVector) || is(Op::OpTypeMatrix); }
  bool is_pointer() const { return is(Op::OpTypePointer) || is(Op::OpTypeUntypedPointerKHR); }
  bool is_address() const {
    return is_pointer() && storage == spv::StorageClass::PhysicalStorageBuffer;
  }
  // What a series is made of in the end, or itself.
  const Type& innermost() const { return is_series() ? element->innermost() : *this; }

  Op op{};
  Id id = 0;
  uint32_t bits = 32;  // Of a scalar. A truth value has 1.
  bool is_signed = false;
  // Also an image's channel, and a sampled image's image. Null for a pointer, which may lead to a
  // later type.
  const Type* element = nullptr;
  uint32_t count = 0;   // 0 for an array with no length.
  uint32_t stride = 0;  // Of an array or a pointer.
  std::vector<Member> members;

  spv::StorageClass storage{};
  Id pointee = 0;

  spv::Dim dim{};
  bool is_layered = false;
  bool is_multisampled = false;
  bool is_storage = false;

  // A handle or a pointer is one scalar, and a sampled image is two. These stop at UINT32_MAX.
  uint64_t scalars = 1;
  uint64_t weight = 1;  // The steps of a walk through it.
  uint64_t bytes = 0;   // Where a struct's last member ends in a buffer.
  uint32_t depth = 0;
  bool has_handles = false;  // Or pointers that are no addresses.
};

// Where its last byte ends in a buffer. An array with no length takes none.
uint64_t extent_of(const Type& type, MatrixLayout matrix = {});

// The type of each scalar in turn. Throws an Error for bad input past kMostScalars.
std::vector<const Type*> scalars_of(const Type& type);

struct Piece {
  const Type* type = nullptr;
  uint64_t first_scalar = 0;
};

// What OpCompositeExtract takes. Throws an Error for bad input.
Piece piece_at(const Type& whole, Words indices);

}  // namespace fp::vk::spirv

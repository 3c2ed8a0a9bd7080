// What the readers of DXBC's and DXIL's reflection both give, before it becomes JSON.
#pragma once

#include <optional>

#include "d3d12/shader/reflection.h"

namespace fp {

constexpr uint32_t kDeepestStruct = 32;
constexpr uint32_t kMostMembers = 65536;
constexpr size_t kLongestName = 1024;
constexpr uint64_t kRegisterBytes = 16;

struct ReflectedMember {
  enum class Shape : uint8_t { Struct, Scalar, Vector, MatrixByRows, MatrixByColumns };

  std::string name;
  std::optional<uint32_t> offset;  // With none, it follows the member before it as in C.
  uint32_t elements = 0;           // 0 unless it is an array.
  Shape shape{};
  std::string type;  // The name of the struct, or of the scalar.
  uint32_t rows = 1;
  uint32_t columns = 1;
  std::vector<ReflectedMember> members;
};

struct ReflectedBinding {
  NamedBinding named;
  std::string_view type;
  std::optional<std::vector<ReflectedMember>> members;
};

// The text that ends with a zero byte. Throws an Error for bad input.
std::string name_at(ByteView part, uint32_t offset);

}  // namespace fp

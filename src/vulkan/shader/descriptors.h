// Tells which descriptors a variable stands for.
#pragma once

#include "vulkan/shader/declarations.h"

namespace fp::vk::spirv {

struct Descriptor {
  DeclaredKind kind{};
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t count = 1;          // Or kUnbounded.
  uint32_t dimensions = 0;     // Of the array.
  const Type* type = nullptr;  // Of one element.
  bool is_read_only = false;   // As it is decorated.
  std::string name;
};

// Push constants are a UniformBuffer in kPushSpace. Empty for a variable of another sort.
std::optional<Descriptor> descriptor_of(const Instruction& variable, const Declarations& declared);

}  // namespace fp::vk::spirv

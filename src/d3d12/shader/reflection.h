// The names and types that a shader's container gives, for DXBC and DXIL alike.
#pragma once

#include <string>

#include "d3d12/shader/shader_info.h"

namespace fp {

struct NamedBinding {
  std::string name;
  D3D12_DESCRIPTOR_RANGE_TYPE type{};
  uint32_t space = 0;
  uint32_t first = 0;
  uint32_t count = 1;  // Or kUnbounded.
  uint32_t size = 0;   // Of a constant buffer, or a structured buffer's element. Otherwise 0.
};

struct Reflection {
  std::vector<NamedBinding> bindings;
  std::string json;  // As docs/tables.md describes it.
};

// constant_buffer, read_only, read_write or sampler.
std::string_view binding_kind(D3D12_DESCRIPTOR_RANGE_TYPE type);

// Throws an Error for bad input, which includes structs that nest deeper than 32,
// more than 65,536 members, and names of more than 1,024 bytes.
Reflection read_reflection(ByteView container);

// The constant buffers as the program itself declares them, which even a stripped shader does. They
// have no names, and a size of 0 if they are declared with none. Throws an Error for bad input.
std::vector<NamedBinding> declared_constants(ByteView container);

}  // namespace fp

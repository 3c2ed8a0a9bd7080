// What a shader's bytecode says about the resources that it can reach.
#pragma once

#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "d3d12/api/direct3d.h"

namespace fp {

enum class Stage : uint8_t {
  Vertex,
  Hull,
  Domain,
  Geometry,
  Pixel,
  Compute,
  Amplification,
  Mesh,
  Library
};

// vs, hs, ds, gs, ps, cs, as, ms or lib.
std::string_view stage_name(Stage stage);

constexpr uint32_t kUnbounded = UINT32_MAX;

struct ShaderBinding {
  D3D12_DESCRIPTOR_RANGE_TYPE type{};
  uint32_t space = 0;
  uint32_t first = 0;
  uint32_t count = 1;  // Or kUnbounded.
  // For a UAV: false only where the instructions show that it is never stored to.
  bool written = true;
  // For a UAV: false only where the bytecode shows that its counter is never changed.
  bool counted = true;
  // For a UAV: true only where the instructions show an atomic operation on it.
  bool atomic = false;
};

struct ShaderInfo {
  Stage stage{};
  std::vector<ShaderBinding> bindings;
  bool indexes_heaps = false;  // Through ResourceDescriptorHeap or SamplerDescriptorHeap.
  // It uses the value that an atomic returns, or appends or consumes.
  bool order_dependent = false;
  Bytes root_signature;  // A container that holds the embedded one, or empty.
};

// Reads a DXBC or DXIL container; reflection data is not needed. Throws an Error for bad input.
ShaderInfo read_shader(ByteView container);

}  // namespace fp

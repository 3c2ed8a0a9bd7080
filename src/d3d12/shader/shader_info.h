// What a shader's bytecode says about the resources that it can reach.
#pragma once

#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "d3d12/api/direct3d.h"
#include "ir/resource_uses.h"
#include "ir/thread_order.h"

namespace fp {

// The only places at which a raw or structured buffer is read or changed.
struct UniformPlaces {
  UniformIndices indices;
  uint32_t stride = 1;  // 1 for a raw buffer.
};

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
  uint32_t stride = 0;  // For a structured UAV.
  OrderReach order;
  UniformIndices
      changed_at;  // For an array of UAVs: the only ones that it stores to or counts with.
  UniformPlaces used_at;
};

struct ShaderInfo {
  Stage stage{};
  std::vector<ShaderBinding> bindings;
  bool indexes_heaps = false;  // Through ResourceDescriptorHeap or SamplerDescriptorHeap.
  bool traces_rays = false;    // It may read acceleration structures.
  // It appends or consumes, or the order of its threads can reach something that it writes.
  bool order_dependent = false;
  Bytes root_signature;  // A container that holds the embedded one, or empty.

  // With `indexes_heaps`: false only where the instructions show that it changes no UAV there.
  bool writes_heap = true;
  UniformIndices heap_changed_at;
  OrderReach order_in_heap;
  uint8_t order_in_targets = 0;  // A bit for each colour of a pixel shader.
  // In anything else that it hands on: vertices, payloads, depth, or which samples it covers.
  bool order_in_outputs = false;
};

// For a shader whose inputs can show the order of threads: then so can all that it writes.
void reach_everything(ShaderInfo& info);

// Reads a DXBC or DXIL container; reflection data is not needed. Throws an Error for bad input.
ShaderInfo read_shader(ByteView container);

}  // namespace fp

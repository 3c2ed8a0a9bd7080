// The resources that a draw or dispatch reaches through what is bound, its targets aside.
#pragma once

#include <map>
#include <tuple>
#include <utility>

#include "d3d12/timeline/access.h"
#include "d3d12/timeline/bindings.h"

namespace fp {

constexpr uint64_t kLargestConstantBuffer = uint64_t{D3D12_REQ_CONSTANT_BUFFER_ELEMENT_COUNT} * 16;

// What a shader does to the resource in a slot that it reaches.
Use use_of(const Reach& reach);

// Serves one submission, during which descriptors cannot change. A range of a table that is only
// read is therefore reported once, however many draws use it.
class BoundAccesses {
 public:
  explicit BoundAccesses(Objects& objects) : objects_(objects) {}

  void add_draw(const Bindings& bindings, Accesses& out);
  void add_dispatch(const Bindings& bindings, Accesses& out);
  // What the shaders reach through these arguments alone, such as a shader table's. False if one
  // can write through a table that lies in no bound heap.
  bool add_arguments(const Bindings& bindings, const RootSignature& signature,
                     std::span<const uint64_t> arguments, Accesses& out);

  // A UAV clear reads a slot of the bound heap as well as its CPU descriptor.
  void touch_slot(const Bindings& bindings, uint64_t gpu_handle);

  // Whether, since it was last asked, a shader could write through a root table that lies in no
  // bound heap. What it reaches there is not known.
  bool take_stray_table() { return std::exchange(stray_table_, false); }

 private:
  const DescriptorHeapInfo* bound_heap(const Bindings& bindings, D3D12_DESCRIPTOR_RANGE_TYPE type);
  void add_shaders(const Bindings& bindings, const RootBindings& root, Accesses& out);
  void add_slots(const DescriptorHeapInfo& heap, uint64_t first, const Reach& reach, Accesses& out);

  Objects& objects_;
  bool stray_table_ = false;
  std::map<std::pair<const PipelineInfo*, const RootSignature*>, std::vector<Reach>> reaches_;
  // By heap, first slot, count, type and what the shader does: what it writes there, and the
  // acceleration structures.
  using Slots = std::tuple<ObjectId, uint64_t, uint32_t, D3D12_DESCRIPTOR_RANGE_TYPE, bool, bool>;
  std::map<Slots, std::vector<Access>> writes_;
};

}  // namespace fp

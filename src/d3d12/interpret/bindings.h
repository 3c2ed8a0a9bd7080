// Follows root arguments to the descriptors and addresses that the shaders of an action reach.
#pragma once

#include "d3d12/interpret/call_records.h"
#include "d3d12/interpret/reach.h"

namespace fp {

constexpr uint64_t kLargestConstantBuffer = uint64_t{D3D12_REQ_CONSTANT_BUFFER_ELEMENT_COUNT} * 16;

// A shader's registers, and what is bound to them.
struct Binding {
  const Reach* reach = nullptr;
  uint64_t argument = 0;  // A table's handle or a root view's address. 0 if it is not set.
  uint32_t set_by = kNoCall;
  const DescriptorHeapInfo* heap = nullptr;  // The bound one of its type, for a reach into a heap.
  std::optional<uint64_t> first_slot;        // Empty unless the table starts in that heap.
  // Where root constants show it, the only ones of its slots that the shader can change.
  std::optional<std::set<uint64_t>> changed_slots;
  // A root view has no size. This is as far as its shader can get from the address.
  uint64_t root_view_bytes = Accesses::kToTheEnd;

  // Those that lie inside the heap.
  Range slots() const;
};

// Serves one submission. Each result lasts until the next.
class Bindings {
 public:
  explicit Bindings(Objects& objects) : objects_(objects) {}

  // Empty if the pipeline or the root signature is not known.
  std::span<const Binding> of(const ListState& state, const RootState& root);
  std::span<const Binding> of(const Action& action) { return of(action.state, action.root()); }
  std::span<const Binding> of(const ListState& state, const LocalArguments& local);

 private:
  void start(const ListState& state, const RootSignature* signature);
  void find_slots(const ListState& state);

  Objects& objects_;
  std::map<std::pair<const PipelineInfo*, const RootSignature*>, std::vector<Reach>> reaches_;
  std::vector<Binding> found_;
};

// Null if none of that type is bound.
const DescriptorHeapInfo* bound_heap(const ListState& state, bool samplers, Objects& objects);

// What a shader does to the resource in a slot that it reaches.
Use use_of(const Reach& reach);

// A descriptor of another kind than the shader expects is stale, and reaches nothing.
DescriptorKind kind_expected(const Reach& reach);
bool fits(const Descriptor& view, DescriptorKind expected);
inline bool fits(const Descriptor& view, const Reach& reach) {
  return fits(view, kind_expected(reach));
}

// These two take a descriptor that fits.
void add_descriptor(const Descriptor& view, Use use, Accesses& out);
void add_counter(const Descriptor& view, const Reach& reach, Use use, Accesses& out);

// A bound buffer may go unused, so vertices and indices promote nothing.
constexpr Use kVertexUse =
    reading(Role::Vertices, D3D12_RESOURCE_STATE_VERTEX_AND_CONSTANT_BUFFER, Certainty::Indexed);
constexpr Use kIndexUse =
    reading(Role::Indices, D3D12_RESOURCE_STATE_INDEX_BUFFER, Certainty::Indexed);

// The vertex, index and stream-output buffers of a draw, in a state that may be a record's.
void add_geometry(const Action& draw, const ListState& state, Accesses& out);

}  // namespace fp

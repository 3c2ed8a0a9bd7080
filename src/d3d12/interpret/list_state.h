// All that a command list has set, with the call that set each part.
#pragma once

#include "d3d12/interpret/objects.h"
#include "model/action.h"

namespace fp {

template <class T>
struct Set {
  T value{};
  uint32_t by = kNoCall;
};

// Runtimes take a view of no format as one of 16 bits.
inline uint32_t index_bytes(const D3D12_INDEX_BUFFER_VIEW& view) {
  return view.Format == DXGI_FORMAT_R32_UINT ? sizeof(uint32_t) : sizeof(uint16_t);
}

// A table's handle, a root view's address, or one word of root constants.
struct RootArgument {
  uint32_t parameter = 0;
  uint32_t word = 0;
  D3D12_ROOT_PARAMETER_TYPE type{};
  uint64_t value = 0;
  uint32_t by = kNoCall;
  uint32_t heaps_by = kNoCall;  // Of a table: the call that bound the heap in which it lies.

  std::pair<uint32_t, uint32_t> place() const { return {parameter, word}; }
};

struct RootState {
  Set<ObjectId> signature;
  std::vector<RootArgument> arguments;  // By place.
  // Those of the signature before. Direct3D calls them undefined, and runtimes leave them in place.
  std::vector<RootArgument> stale;

  // Null if it is not set.
  const RootArgument* find(uint32_t parameter, uint32_t word = 0) const;
  void set(const RootArgument& argument);
  void unset(uint32_t parameter, uint32_t first_word = 0, uint32_t words = 1);
};

// Whichever of the three was set last.
struct BoundPipeline {
  ObjectId plain = ObjectId::None;
  ObjectId state_object = ObjectId::None;
  std::optional<Identifier> program;
  D3D12_SET_WORK_GRAPH_DESC graph{};
};

struct ListState {
  uint32_t cleared_by = kNoCall;
  Set<BoundPipeline> pipeline;
  RootState graphics;
  RootState compute;
  Set<std::vector<ObjectId>> heaps;
  std::array<Set<D3D12_VERTEX_BUFFER_VIEW>, D3D12_IA_VERTEX_INPUT_RESOURCE_SLOT_COUNT> vertices;
  uint32_t vertex_slots = 0;  // None of those from here on was ever set.
  Set<D3D12_INDEX_BUFFER_VIEW> indices;
  std::array<Set<D3D12_STREAM_OUTPUT_BUFFER_VIEW>, D3D12_SO_BUFFER_SLOT_COUNT> streams;
  Set<std::vector<Descriptor>> targets;
  Set<ObjectId> predicate;
  SamplePattern sample_pattern;

  // The rest of what draws use. The values are those that the tables show.
  std::vector<Set<api::CallId>> fixed;  // The latest call of each method.
  D3D12_PRIMITIVE_TOPOLOGY topology = D3D_PRIMITIVE_TOPOLOGY_UNDEFINED;
  std::vector<D3D12_VIEWPORT> viewports;
  std::vector<D3D12_RECT> scissors;
  std::array<float, 4> blend_factor{1, 1, 1, 1};
  uint32_t stencil_reference = 0;
  uint32_t back_stencil_reference = 0;
  std::array<float, 2> depth_bounds{0, 1};
  std::optional<uint32_t> view_instance_mask;
  std::optional<D3D12_SHADING_RATE> shading_rate;
  bool has_coarse_shading = false;  // That rate, or one that is combined with it, may be coarse.
  std::optional<std::array<float, 3>> depth_bias;               // Until the next pipeline is set.
  std::optional<D3D12_INDEX_BUFFER_STRIP_CUT_VALUE> strip_cut;  // Until the next pipeline is set.

  ObjectId pipeline_id(Objects& objects) const;
  const PipelineInfo* pipeline_in(Objects& objects) const {
    return objects.pipeline(pipeline_id(objects));
  }
  auto set_vertices() const { return std::span(vertices).first(vertex_slots); }
  bool is_predicated() const { return predicate.value != ObjectId::None; }

  // Takes the views of one of ExecuteIndirect's records. With no bytes, it unsets all that such a
  // record sets, as the call leaves it.
  void apply(const CommandSignatureInfo& signature, ByteView record);
};

}  // namespace fp

// What a command list has bound, as far as it decides which resources are reached.
#pragma once

#include <array>
#include <vector>

#include "d3d12/api/call.h"
#include "d3d12/timeline/objects.h"

namespace fp {

struct RootBindings {
  ObjectId signature = ObjectId::None;
  // By parameter: a table's GPU handle, or a root view's address. 0 if it is not set.
  std::array<uint64_t, D3D12_MAX_ROOT_COST> arguments{};
};

struct Bindings {
  ObjectId pipeline = ObjectId::None;
  RootBindings graphics;
  RootBindings compute;
  std::vector<ObjectId> heaps;
  std::array<D3D12_VERTEX_BUFFER_VIEW, D3D12_IA_VERTEX_INPUT_RESOURCE_SLOT_COUNT> vertices{};
  D3D12_INDEX_BUFFER_VIEW indices{};
  std::array<D3D12_STREAM_OUTPUT_BUFFER_VIEW, D3D12_SO_BUFFER_SLOT_COUNT> streams{};
  // These take the pipeline's place.
  ObjectId state_object = ObjectId::None;
  std::optional<Identifier> program;
  D3D12_SET_WORK_GRAPH_DESC graph{};

  // Takes any untranslated call.
  void apply(const api::Call& call);
  // Takes a record of ExecuteIndirect. With no bytes, resets what such a record sets.
  void apply(const CommandSignatureInfo& signature, ByteView command);

  // Of the pipeline, the state object or the program, whichever was set last.
  ObjectId pipeline_id(Objects& objects) const {
    if (program) return objects.program_owner(*program);
    return state_object == ObjectId::None ? pipeline : state_object;
  }
  const PipelineInfo* pipeline_in(Objects& objects) const {
    return objects.pipeline(pipeline_id(objects));
  }
};

}  // namespace fp

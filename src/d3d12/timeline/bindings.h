// What a command list has bound, as far as it decides which resources are reached.
#pragma once

#include <array>
#include <vector>

#include "d3d12/api/call.h"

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

  // Takes any untranslated call.
  void apply(const api::Call& call);
};

}  // namespace fp

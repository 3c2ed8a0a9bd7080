// What a call does, in words that every API shares.
#pragma once

#include "base/hash.h"

namespace fp {

enum class ActionKind : uint8_t {
  Nothing,
  State,  // Only sets the list's state, so it can be issued again on a fresh list.
  BeginMarker,
  EndMarker,
  SetMarker,
  MapTiles,
  Present,
  Draw,
  Dispatch,
  Transfer,     // A clear, a copy or a resolve: it writes what it names, with no shader of the
                // program's.
  ClearOutput,  // Clears through a shader's view.
  Discard,
  Barrier,
  BeginPass,
  EndPass,
  BeginQuery,
  EndQuery,
  ResolveQueries,
  Predicate,
  Structure,  // Builds, copies or measures an acceleration structure.
  Signal,
  Wait,
  Other,
};

// Whether the GPU has something to do for it, so that it takes time and can stop there.
constexpr bool is_gpu_work(ActionKind kind) { return kind >= ActionKind::Draw; }

// Why a call reaches a resource.
enum class Role : uint8_t {
  Shader,
  Target,
  Vertices,
  Indices,
  Stream,
  Copy,
  Clear,
  Resolve,
  Discard,
  Immediate,
  Query,
  Predicate,
  Arguments,
  ShaderTable,
  Build,
  Scratch,
  ShadingRate,
  Announced,  // A later call of the render pass writes it.
};

// How sure it is that a call touches what it can reach.
enum class Certainty : uint8_t {
  Declared,  // It names it, or its shader declares that very slot.
  Indexed,   // The slot is one of an array, or the buffer is only bound.
  Inferred,  // The array has no bound, or the shader could not be read.
};

// How much work a draw or a dispatch asks for, whether a call or a record gives it.
struct DrawCounts {
  std::optional<int64_t> vertices, instances, first_vertex, first_index, first_instance;
  std::optional<int64_t> x, y, z;

  bool is_zero() const { return vertices == 0 || instances == 0 || x == 0 || y == 0 || z == 0; }
};

// A submission numbers its calls from 0, across all of its lists. This stands for none.
constexpr uint32_t kNoCall = UINT32_MAX;

}  // namespace fp

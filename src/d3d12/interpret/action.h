// What one call does. Only the interpreter looks at calls; all else works from these.
#pragma once

#include "d3d12/interpret/access.h"
#include "d3d12/interpret/barriers.h"
#include "d3d12/interpret/list_state.h"

namespace fp {

// What a render pass does to each plane that it binds.
struct RenderPass {
  uint32_t begun_by = kNoCall;
  bool suspends = false;
  bool hands_planes_on = false;  // To the next pass, in the GPU's local memory.
  std::vector<Access> targets;   // One that the pass has no access to is not written.
  std::vector<Access> cleared;   // These two by its beginning.
  std::vector<Access> dropped;
  std::vector<Access> discarded;  // These two by its end.
  std::vector<Access> resolved;
};

struct Queries {
  ObjectId heap{};
  D3D12_QUERY_TYPE type{};
  Range indices;
  uint32_t begun_by = kNoCall;  // Of one that is open, or that ends here.
};

// Of one result.
uint64_t query_bytes(D3D12_QUERY_TYPE type);

// What has begun in the submission, and has not ended.
struct Scope {
  enum class Place : uint8_t {
    Outside,
    InPass,
    BetweenPasses,  // The next render pass must follow with no work before it.
  };

  Place place = Place::Outside;
  std::optional<RenderPass> pass;  // Until its end takes effect.
  std::vector<uint32_t> markers;   // The calls that began them on this list.
  std::vector<Queries> queries;

  // Whether the submission could be split in two here.
  bool may_split(bool in_queries) const {
    return place == Place::Outside && (in_queries || queries.empty());
  }
};

struct IndirectCommands {
  uint64_t address = 0;
  uint64_t count_address = 0;
  uint32_t most = 0;
};

using BuildDesc = D3D12_BUILD_RAYTRACING_ACCELERATION_STRUCTURE_DESC;
using BuildInputs = D3D12_BUILD_RAYTRACING_ACCELERATION_STRUCTURE_INPUTS;

struct StructureCopy {
  uint64_t from = 0;  // 0 where it is read from a driver's own format.
  uint64_t to = 0;
};

// What holds for one call alone. Its pointers last until the next is interpreted.
struct Meaning {
  ActionKind kind = ActionKind::Nothing;
  bool is_setting = false;  // State that a draw's rows do not show.
  // State that draws change all the time. It names no resource but by address or handle, and only
  // draws and dispatches depend on it.
  bool only_binds = false;
  const char* unsupported = nullptr;  // Why no replay can run it.

  bool whole = false;           // Of a transfer or a clear: it leaves no part of a region out.
  uint64_t cleared_handle = 0;  // Of a ClearOutput: its view in the bound heap.

  // Of one that writes only some texels: a clear's rectangles, or the one of a copy or a resolve.
  std::span<const D3D12_RECT> cleared_rects;
  std::optional<D3D12_RECT> written_rect;

  DrawCounts counts;
  bool has_vertices = false;  // Of a draw: it is fed from the vertex buffers.
  bool indexed = false;
  const CommandSignatureInfo* indirect = nullptr;

  // What it takes from buffers, and whether those records hold addresses or identifiers.
  std::variant<std::monostate, IndirectCommands, const D3D12_DISPATCH_RAYS_DESC*,
               const BuildInputs*, const D3D12_DISPATCH_GRAPH_DESC*>
      records;
  bool addressed = false;

  std::optional<D3D12_GPU_VIRTUAL_ADDRESS_RANGE> scratch;  // Where the driver has room to work.
  const BuildDesc* build = nullptr;
  std::optional<StructureCopy> structure_copy;

  bool resumes = false;        // Of a BeginPass: no work may stand between it and the pass before.
  bool begins_planes = false;  // It does not merely go on with a suspended pass's.
  Queries queries;
  uint32_t marker_metadata = 0;
  ByteView marker_data;
  ObjectId fence{};
  uint64_t fence_value = 0;
};

struct SkippedDraws;

struct Action : Meaning {
  explicit Action(Objects& objects) : named(objects) {}

  api::Call call;
  uint32_t number = 0;
  size_t list = 0;
  bool starts_list = false;
  bool ends_list = false;
  // Of a draw in a list with a skim: those just before it that are not shown.
  const SkippedDraws* skipped = nullptr;

  // What its CPU descriptors held. Each stands before it on the tape, and has a number.
  std::vector<Descriptor> views;
  ByteView encoded;  // With those.

  Accesses named;  // What its arguments name. Bindings has what its shaders reach.
  std::vector<AnyBarrier> barriers;
  std::optional<RenderPass> ended_pass;  // The one whose end takes effect here.

  // As the call leaves them.
  ListState state;
  Scope scope;

  Objects& objects() const { return named.objects(); }
  uint32_t first_number() const { return number - views.size(); }
  bool runs_shaders() const { return kind == ActionKind::Draw || kind == ActionKind::Dispatch; }
  bool has_records() const { return records.index() != 0; }
  const RootState& root() const {
    return kind == ActionKind::Draw ? state.graphics : state.compute;
  }
  const PipelineInfo* pipeline() const { return state.pipeline_in(objects()); }
};

}  // namespace fp

// What the planner is asked for, and what it gives back.
#pragma once

#include "d3d12/interpret/interpreter.h"
#include "d3d12/plan/draft_objects.h"
#include "d3d12/plan/plan.h"
#include "format/capture_settings.h"
#include "model/range_set.h"

namespace fp {

// By query heap, the queries that have ended since the capture began.
using EndedQueries = std::map<ObjectId, RangeSet>;

struct PlanRequest {
  D3D12_COMMAND_LIST_TYPE queue_type{};
  std::span<const TapedList> lists;
  const CaptureSettings& settings;
  bool may_wait = true;  // False where waiting for the GPU could last for ever.
  // Without it, no input is copied, and a call that needs records or a structure is a gap.
  bool follows_inputs = false;
  bool only_splits = false;     // The plan copies nothing back.
  bool shares_outputs = false;  // Runs of calls may share checkpoints, as OutputPlanning says.
  bool sifts = false;           // Their calls may also be sifted.
  uint64_t room = UINT64_MAX;   // For checkpoints, as cost_in_capture() counts them.
  EndedQueries ended_queries;
};

// What a submission may read or write of one resource.
struct ResourceUse {
  RangeSet parts;     // Bytes of a buffer, or subresources of a texture.
  RangeSet replaced;  // Of a placed texture: the subresources whose first use fills them.
  // From the first root view on, which an edit may make a shader read more of. It is kept once.
  std::optional<uint64_t> offered_from;
  bool written = false;
  bool read_mapped = false;               // A checkpoint reads it through a mapping.
  bool has_contents = true;               // False if it was not active at the start.
  bool active = true;                     // At the end of this part.
  std::optional<ResourceState> at_split;  // As the parts that have run left it, if any has.
};

// A write whose bytes belong to one run or one driver, so that no replay can be held to them.
struct IncomparableWrite {
  uint32_t call = 0;
  ObjectId resource = ObjectId::None;
  std::string_view what;
};

struct StructureUse {
  uint32_t call = 0;
  uint64_t address = 0;
  Region region;
  Use use;
};

// A submission, or a part of one that ends with a split.
struct Planned {
  Plan plan;  // Its copies have no ids yet.
  std::map<ObjectId, ResourceUse> uses;
  std::vector<StructureUse> structures;
  std::set<ObjectId> scribbled;  // Scratch memory, which a replay leaves as it was.
  std::vector<IncomparableWrite> incomparable;

  // Only the last part has these two: all is as the submission leaves it.
  std::vector<NewState> states;
  EndedQueries ended_queries;
};

// Notes that a replay will lack the structure. `why` is empty if no build of it was seen.
void leave_out(const StructureUse& structure, const std::string& why, Plan& plan);

}  // namespace fp

// Plans the copies of one submission. It calls no runtime.
#pragma once

#include <expected>
#include <functional>
#include <map>
#include <set>
#include <span>

#include "d3d12/api/call.h"
#include "d3d12/timeline/objects.h"
#include "d3d12/timeline/plan.h"
#include "d3d12/timeline/range_set.h"
#include "format/capture_settings.h"

namespace fp {

struct DecodedList {
  std::vector<api::Call> calls;  // Untranslated.
  bool as_is = false;            // Nothing can be put into it.
};

std::vector<api::Call> decode_tape(ByteView tape, api::Arena& arena, api::Translator& translator);

struct Access;
struct Bindings;
class RunningGpu;

// By query heap, the queries that have ended since the capture began.
using EndedQueries = std::map<ObjectId, RangeSet>;

struct PlanRequest {
  D3D12_COMMAND_LIST_TYPE queue_type{};
  std::span<const DecodedList> lists;
  const CaptureSettings& settings;
  bool may_wait = true;  // False where waiting for the GPU could last for ever.
  // Is asked before each dispatch, while the states are those that it finds, whether to cut the
  // submission there. It is told if that cannot be done. The plan then copies nothing back.
  std::function<bool(uint32_t number, const Bindings&, bool may_cut)> cuts_before;
  // Without one, no input is copied, and a call that needs one is a gap.
  RunningGpu* gpu = nullptr;
  // It grows. Without it, only the submission's own queries have results that can be compared.
  EndedQueries* ended_queries = nullptr;
};

// What a submission may read or write of one resource.
struct ResourceUse {
  RangeSet parts;  // Bytes of a buffer, or subresources of a texture.
  bool written = false;
  bool read_mapped = false;  // A checkpoint reads it through a mapping.
  ResourceState at_start;
  std::optional<ResourceState> at_cut;  // As the parts that have run left it, if any has.
};

// As ResourceUse::parts counts them.
Range parts_of(const Access& access);

// A write whose bytes belong to one run or one driver, so that no replay can be held to them.
struct IncomparableWrite {
  uint32_t call = 0;
  ObjectId resource = ObjectId::None;
  std::string_view what;
};

struct Planned {
  Plan plan;  // Its copies have no ids yet.
  std::map<ObjectId, ResourceUse> uses;
  std::set<ObjectId> scribbled;  // Scratch memory, which a replay leaves as it was.
  std::vector<IncomparableWrite> incomparable;
};

// Returns the last part, if `request.gpu` was given others. Leaves the states in `objects`, and the
// queue's open `markers`, as the submission leaves them.
Planned plan_submission(const PlanRequest& request, Objects& objects,
                        std::vector<std::string>& markers);

}  // namespace fp

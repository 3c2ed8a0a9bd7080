// What the checks find, and a collector that counts repeats instead of listing them.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "base/hash.h"
#include "format/ids.h"
#include "model/stepping.h"

namespace fp {

enum class FindingKind : uint8_t {
  UnwrittenDescriptor,
  WrongDescriptorType,
  OutOfHeap,
  DeadResource,
  MissingUavBarrier,
  MissingAliasingBarrier,
  WrongStateBefore,
  WrongStateAtUse,
  MissingFence,
  Nan,
  Infinity,
  CounterUnderflow,
  DebugLayer,
  OutOfBounds,
  Race,
  UninitialisedMemory,
  EndlessLoop,
};

struct FindingKindName {
  std::string_view name;
  std::string_view group;
};

// In the order of FindingKind.
constexpr std::array<FindingKindName, 17> kFindingKinds{{
    {"unwritten_descriptor", "descriptors"},
    {"wrong_descriptor_type", "descriptors"},
    {"out_of_heap", "descriptors"},
    {"dead_resource", "descriptors"},
    {"missing_uav_barrier", "sync"},
    {"missing_aliasing_barrier", "sync"},
    {"wrong_state_before", "sync"},
    {"wrong_state_at_use", "sync"},
    {"missing_fence", "sync"},
    {"nan", "values"},
    {"infinity", "values"},
    {"counter_underflow", "values"},
    {"debug_layer", "debug_layer"},
    {"out_of_bounds", "shaders"},
    {"race", "shaders"},
    {"uninitialised_memory", "shaders"},
    {"endless_loop", "shaders"},
}};

struct EventSite {
  int64_t event = 0;    // 0 for one that is not in the capture.
  bool chosen = false;  // By the filter on shaders.

  bool operator==(const EventSite&) const = default;
  FP_FIELDS(event, chosen)
};

struct Finding {
  FindingKind kind{};
  bool certain = false;
  EventSite at;
  EventSite earlier;
  ObjectId resource = ObjectId::None;
  std::optional<Hash> shader;
  uint64_t detail = 0;  // Tells apart findings that agree in kind, resource and shader.
  std::optional<CheckpointId> checkpoint;
  std::string message;
  uint64_t count = 1;  // Of events.
  int64_t last_event = 0;
  // Of what running a shader found.
  std::optional<Invocation> thread;
  std::optional<CodePlace> code;

  FP_FIELDS(kind, certain, at, earlier, resource, shader, detail, checkpoint, message, count,
            last_event, thread, code)
};

class Findings {
 public:
  // Kept if either of its events is chosen. `message` is only called for the first of its sort.
  void add(Finding finding, auto message) {
    if (Finding* first = note(std::move(finding))) first->message = message();
  }

  // The certain ones first, then by event.
  std::vector<Finding> sorted() const;

 private:
  Finding* note(Finding finding);

  std::map<std::tuple<FindingKind, bool, ObjectId, std::optional<Hash>, uint64_t>, Finding> all_;
};

}  // namespace fp

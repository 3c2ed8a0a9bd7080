// Reads a recording up to the calls that a cut is about, and lists what each call reads and writes.
#pragma once

#include <map>

#include "d3d12/recording/recording.h"

namespace fp {

// One draw or dispatch, or the draws from `first` to `last` within one submission.
struct CutRequest {
  EventId first{};
  EventId last{};
  bool with_dependencies = false;
};

}  // namespace fp

namespace fp::cutting {

// A call of a submission, or a copy of a Contents record.
struct Position {
  uint32_t step = 0;
  uint32_t index = 0;

  auto operator<=>(const Position&) const = default;
};

struct Touch {
  Region region;
  bool writes = false;
  bool replaces = false;  // Nothing that the region held before matters to the result.
};

struct Footprint {
  std::vector<Touch> touches;
  std::vector<records::Slot> slots;
};

struct Work {
  enum class Kind : uint8_t { Call, Contents, Checkpoint };

  Kind kind = Kind::Call;
  Position position;
  bool chosen = false;
  Footprint own;
  // What all calls of the submission read through large tables, which is too much to list for each.
  std::shared_ptr<const Footprint> shared;
  std::vector<uint32_t> state;       // The calls of its submission that it needs.
  std::shared_ptr<const Copy> copy;  // Unless it is a call.
};

struct FoundGap {
  Position position;
  Gap gap;
};

struct Survey {
  uint32_t start = 0;  // The step behind the last Restart.
  // Work before this is replaced by its results. Empty if all work is on offer.
  std::optional<Position> floor;
  Position first;  // Of the chosen calls.
  Position last;
  std::vector<Work> works;  // In order. Before the floor, only what they write is complete.
  std::vector<FoundGap> gaps;
  std::map<ObjectId, ResourceInfo> resources;
  std::map<ObjectId, TrackedResource> at_floor, at_end;  // The live ones.
};

// Throws an Error if the request names nothing that can be cut.
Survey survey_for_cut(Recording& recording, const CutRequest& request);

}  // namespace fp::cutting

// What each call before a cut reads and writes, and what the cut keeps of that.
#pragma once

#include <map>
#include <set>

#include "format/packing.h"
#include "model/copies.h"
#include "model/region.h"

namespace fp {

// One draw or dispatch, or the draws from `first` to `last` within one submission.
struct CutRequest {
  EventId first{};
  EventId last{};
  bool with_dependencies = false;

  std::optional<uint64_t> command;  // Of the one event, an indirect call.
  FP_FIELDS(first, last, with_dependencies, command)
};

// A call of a submission, or a copy of a Contents step.
struct Position {
  uint32_t step = 0;
  uint32_t index = 0;

  auto operator<=>(const Position&) const = default;
};

struct RegionUse {
  Region region;
  bool writes = false;
  bool replaces = false;  // Nothing that the region held before matters to the result.
};

struct StoredCopy {
  uint64_t id = 0;
  CopyKind kind{};
  Region region;
};

struct Work {
  enum class Kind : uint8_t { Call, Contents, Checkpoint };

  Kind kind = Kind::Call;
  Position position;
  bool chosen = false;
  std::vector<RegionUse> uses;
  // What all calls of the submission read through large tables, which is too much to list for each.
  std::shared_ptr<const std::vector<RegionUse>> shared;
  std::vector<uint32_t> state;  // The calls of its submission that it needs.
  std::string why_not_kept;     // Empty for a call that a cut can hold.
  StoredCopy copy;              // Unless it is a call.
};

struct FoundGap {
  Position position;
  Gap gap;
};

struct SurveyedResource {
  bool is_buffer = false;
  ObjectId heap = ObjectId::None;  // Of a placed buffer.
  uint64_t heap_offset = 0;
  uint64_t depth = 1;     // Of a volume, whose subresources are its mips.
  bool can_fill = false;  // It lives at the floor, and the GPU can write it.
};

struct Survey {
  // Work before this is replaced by its results. Empty if all work is on offer.
  std::optional<Position> floor;
  Position first;  // Of the chosen calls.
  Position last;
  std::vector<Work> works;  // In order. Before the floor, only what they write is complete.
  std::vector<FoundGap> gaps;
  std::map<ObjectId, SurveyedResource> resources;
};

// Where the bytes of one of the cut's copies come from.
struct ByteSource {
  enum class Kind : uint8_t { Contents, Checkpoint, ReplayBefore, ReplayAfter };

  Kind kind{};
  uint64_t copy = 0;  // In the original.
  // For a part of that copy: its first byte and its size.
  std::optional<std::pair<uint64_t, uint64_t>> part;
};

struct Fill {
  CopyKind kind{};
  Region region;
  ByteSource source;
};

// What a subresource holds after a certain call wrote it.
struct Version {
  Position writer;
  CopyKind kind{};
  Region region;

  auto operator<=>(const Version&) const = default;
};

struct Choice {
  std::set<Position> calls;
  std::set<ObjectId> resources;                 // That kept calls or fills reach.
  std::map<uint32_t, std::vector<Fill>> fills;  // By the step that they go before.
  std::map<Version, uint64_t> checkpoints;      // The live run's, of kept calls.
  std::vector<uint64_t> inputs;                 // The live run's, of the first chosen call.
  std::vector<FoundGap> gaps;
};

struct CutSummary {
  EventId first_event{};  // In the cut, of the chosen calls.
  EventId last_event{};
  // The ids of the cut's contents and checkpoints that the live run did not have, and a replay
  // gave.
  std::vector<uint64_t> replayed_contents;
  std::vector<uint64_t> replayed_checkpoints;
  std::string failure;  // How the runtime failed in the chosen calls. The cut is written even so.

  FP_FIELDS(first_event, last_event, replayed_contents, replayed_checkpoints, failure)
};

// The latest call that wrote each subresource.
class LastWriters {
 public:
  void see(const Work& call) {
    for (const RegionUse& use : call.uses) {
      if (use.writes) writers_[{use.region.resource, use.region.subresource}] = &call;
    }
  }

  // Null if none did.
  const Work* of(const Region& region) const {
    const auto found = writers_.find({region.resource, region.subresource});
    return found == writers_.end() ? nullptr : found->second;
  }

 private:
  std::map<std::pair<ObjectId, uint32_t>, const Work*> writers_;
};

}  // namespace fp

// Decides what a cut keeps: the calls, and where each byte that they start from is to be had.
#pragma once

#include <set>

#include "d3d12/replay/cut_survey.h"

namespace fp::cutting {

// Where the bytes of one of the cut's copies come from.
struct ByteSource {
  enum class Kind : uint8_t { Contents, Checkpoint, ReplayBefore, ReplayAfter };

  Kind kind{};
  uint64_t copy = 0;  // In the original recording.
  // For a part of that copy: its first byte and its size.
  std::optional<std::pair<uint64_t, uint64_t>> part;
};

struct Fill {
  Copy copy;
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
  std::set<ObjectId> resources;                          // That kept calls or fills reach.
  std::map<uint32_t, std::vector<Fill>> fills;           // By the step that they go before.
  std::map<uint32_t, std::vector<records::Slot>> slots;  // The same.
  std::map<Version, Copy> checkpoints;                   // The live run's, of kept calls.
  std::vector<Copy> inputs;  // The live run's, of the first chosen call.
  std::vector<FoundGap> gaps;
};

Choice choose_for_cut(const Survey& survey);

// The latest call that wrote each subresource.
class LastWriters {
 public:
  void see(const Work& call);
  // Null if none did.
  const Work* of(const Region& region) const;

 private:
  std::map<std::pair<ObjectId, uint32_t>, const Work*> writers_;
};

}  // namespace fp::cutting

// Decides, for a part of a resource at a moment, which live copy holds it or which work to redo.
#pragma once

#include "inspect/origins.h"

namespace fp {

// A run of bytes, or of slices, that has one origin.
struct TracedPart {
  Region region;
  const ResourceChange* copy = nullptr;
  uint64_t from = 0;  // Within that copy.
  // Without a copy: the last write to it, which is null if the capture never saw it.
  const ResourceChange* writer = nullptr;
  std::optional<EventSpan> redone_by;  // Empty if redoing that write would not give it.
};

class WriteChains {
 public:
  explicit WriteChains(Origins& origins);

  std::vector<TracedPart> pieces_of(Moment moment, const Region& region);
  EventSpan pass_of(uint64_t draw);
  // The live copies of it as those events leave it. A pass has them even where its end discards.
  std::vector<TracedPart> checkpoints_after(EventSpan events, const Region& region);
  // The work that wrote it since its last copy. Throws an Error for an unknown answer if none did.
  EventSpan writers_of(uint64_t checkpoint, ObjectId resource);

 private:
  void find_writes(Moment moment, TracedPart& piece);

  Origins& origins_;
  Statement pass_, submission_;
};

}  // namespace fp

// Who wrote a texel or a word, and from what, followed back through the frame.
#pragma once

#include "inspect/pixel_history.h"

namespace fp {

// docs/cpu.md states these.
constexpr uint64_t kDeepestWhy = 32;
constexpr uint64_t kMostWhyRuns = 256;

struct WhyQuery {
  PixelQuery texel;  // Its resource and its moment count for a buffer too.
  std::optional<uint64_t> byte;
  uint32_t fragments = 0;  // As in CauseQuery.
  uint64_t depth = 8;  // How many writers are followed behind the first. A NaN is followed further.
  bool follows_all = false;  // If not, one input of each resource.
};

// docs/cpu.md has the keys. A wrong place throws an Error that gives the valid range.
Json why_json(const FrameFile& file, const WhyQuery& query, Redo& redo);

}  // namespace fp

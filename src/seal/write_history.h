// Finds the writes of a frame that no checkpoint holds.
#pragma once

#include <map>

#include "model/readings.h"
#include "model/region.h"
#include "store/frame_file.h"

namespace fp {

class WriteHistory {
 public:
  // A checkpoint that a capture with no filter and no limit would have.
  void add_write(int64_t event, const Region& region);
  // A copy that the capture has.
  void add_stored(int64_t event, CopyKind kind, const Region& region);
  // A gap that such a capture would have too.
  void add_gap(int64_t event, const Gap& gap);
  void add_incomparable(int64_t event, ObjectId resource, std::string_view what);

  Coverage finish(const FrameFile& file);

 private:
  // What happens to a region, in the order that these take at one event.
  enum class Happening : uint8_t { Written, Settled, Replaced };
  struct RegionEvent {
    int64_t event = 0;
    Happening what{};
    Region region;
  };
  using Reasons = std::map<std::pair<int64_t, ObjectId>, std::string>;  // By event and resource.

  void walk_back();
  static std::vector<UncomparedWrite> named(const FrameFile& file, const Reasons& reasons);

  std::vector<RegionEvent> history_;
  Reasons uncompared_, incomparable_;
};

}  // namespace fp

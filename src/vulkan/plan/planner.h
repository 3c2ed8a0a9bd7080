// Plans the copies of a capture's submissions, one after the other. It changes no object, takes no
// lock and writes nothing.
#pragma once

#include <set>

#include "format/capture_settings.h"
#include "vulkan/interpret/objects.h"
#include "vulkan/plan/known_contents.h"

namespace fp::vk {

struct Planned {
  struct Incomparable {
    uint32_t call = 0;
    ObjectId resource{};
    std::string_view what;
  };

  Plan plan;                   // Its copies have no ids yet.
  std::vector<Copy> buffers;   // As KnownContents gives them.
  std::vector<Region> unseen;  // As Checkpoints does.
  std::vector<Incomparable> incomparable;
};

class Planner {
 public:
  // Both must outlive it.
  Planner(const CaptureSettings& settings, Objects& objects)
      : settings_(settings), objects_(objects) {}

  Planned plan(ObjectId queue, ByteView calls);
  Plan plan_present(ObjectId queue, Object& image);
  void follow_queue_call(ObjectId queue, ByteView call);

  // Work has run that is not in the capture.
  void forget_contents();
  void forget(ObjectId object);

 private:
  friend class SubmissionPlanner;

  const CaptureSettings& settings_;
  Objects& objects_;
  KnownContents known_;
  std::map<ObjectId, std::vector<std::string>> markers_;  // Those that are open, by queue.
  std::map<ObjectId, RangeSet> ended_queries_;            // By pool.
  std::set<ObjectId> reported_;                           // The objects that have had their gap.
};

}  // namespace fp::vk

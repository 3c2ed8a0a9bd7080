// Says where a submission's timestamps stand at each level of detail, and gathers their times.
#pragma once

#include "model/timing.h"
#include "vulkan/replay/replay.h"

namespace fp::vk {

class FrameTimer : public ReplayObserver {
 public:
  TimedRun run;  // That is going on.
  FrameTimes times;

 private:
  struct Interval {
    TimedKind kind{};
    int64_t first_event = 0;
    int64_t last_event = 0;
    size_t from = 0;  // Among the places.
    size_t to = 0;
  };

  std::vector<CopyPlace> timed_places(const Step& step, Objects& objects) override;
  void timed(std::span<const int64_t> taken) override;
  void unwritten(const Copy& copy, const std::string& why) override {
    times.problems.insert(not_put_back(copy.kind, copy.region.resource, why));
  }
  void left_out(const std::string& why) override { times.problems.insert(why); }

  void add_parts(const Step& step, Objects& objects);
  size_t add_place(CopyPlace place);

  ObjectId queue_{};
  std::vector<CopyPlace> places_;
  std::vector<Interval> intervals_;
};

}  // namespace fp::vk

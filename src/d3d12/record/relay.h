// Submits the program's lists from their tapes while no capture runs, to put breadcrumbs, splits,
// timestamps or the changes of rules into them, to keep the inputs of acceleration structures, or
// to give split queries their sums. It leaves the queues free to overlap.
#pragma once

#include "d3d12/record/live_host.h"

namespace fp::record {

struct RelayOptions {
  Plan plan;
  std::function<void()> at_split;
  TimedCalls timed;
  SubmissionTimer* profile = nullptr;
  bool only_if_needed = false;  // A list is submitted as it is, unless it must_be_played().
};

class Relay {
 public:
  // With no trail, the lists get no breadcrumbs.
  explicit Relay(Trail* trail) : trail_(trail) {}

  // `submitted` is set once the runtime has any of the work, even if a fault follows.
  void play(const ObjectPtr& queue, const std::vector<SubmittedList>& lists, bool& submitted,
            RelayOptions options = {});

  DeviceWork& work_on(const ObjectPtr& device);
  void drain() { in_flight_.drain(); }
  void forget_device(ObjectId device);

 private:
  Trail* trail_;
  Journal in_flight_{{}};
  std::map<ObjectId, std::shared_ptr<DeviceWork>> devices_;
};

}  // namespace fp::record

// One submission during a capture: it is planned, played and written. Where the planner must read
// what the GPU wrote, it is played part by part.
#pragma once

#include "d3d12/plan/planner.h"
#include "d3d12/record/capture.h"
#include "d3d12/record/live_host.h"

namespace fp::record {

class CapturedSubmission {
 public:
  // The arguments are those of Capture::submit.
  CapturedSubmission(Capture& capture, const ObjectPtr& queue,
                     const std::vector<SubmittedList>& lists, bool were_held, bool& submitted);

  enum class Progress : uint8_t { Submitted, Planned };
  Progress run();
  // These two follow if it was only planned. The second may run on any thread, while the capture
  // plans the next. After a fault it submits the lists with no copies, and then throws.
  void keep_spare_lists();
  void submit_behind();

 private:
  void skim(std::vector<TapedList>& tapes);
  bool may_go_behind(const Plan& plan);
  void meet(Planner::Needs needs, Planner& planner);
  void play_to_the_last_split();
  void play_to_the_end();
  Playing& start();
  PlaceInCapture write_record();
  void add(Planned& part);
  void choose_lists(bool planned_whole);

  Capture& capture_;
  ObjectPtr queue_;
  std::vector<SubmittedList> lists_;
  bool were_held_;
  MutedDebugLayer debug_layer_;
  DeviceWork& work_;
  LiveObjects live_;
  Summary summary_;
  Plan plan_;
  Capture::Saved saved_;
  std::set<ObjectId> scribbled_;
  PlaceInCapture place_;
  LiveHost host_;
  std::vector<PlayedList> played_;
  std::unique_ptr<Playing> playing_;
};

}  // namespace fp::record

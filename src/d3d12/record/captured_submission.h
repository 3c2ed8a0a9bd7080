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

  void run();

 private:
  void meet(Planner::Needs needs, Planner& planner);
  void play_to_the_last_split();
  PlaceInCapture write_record();
  void add(Planned& part);
  void start(bool planned_whole);

  Capture& capture_;
  const ObjectPtr& queue_;
  const std::vector<SubmittedList>& lists_;
  bool were_held_;
  MutedDebugLayer debug_layer_;
  DeviceWork& work_;
  LiveObjects live_;
  std::vector<uint32_t> last_calls_;
  steps::Submission record_;
  std::map<ObjectId, RangeSet> saved_;
  std::set<ObjectId> scribbled_;
  PlaceInCapture place_;
  LiveHost host_;
  std::vector<PlayedList> played_;
  std::unique_ptr<Playing> playing_;
};

}  // namespace fp::record

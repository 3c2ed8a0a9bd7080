// One submission during a capture: it is planned, played and written. Where the planner must read
// what the GPU wrote, it is played part by part.
#pragma once

#include "d3d12/record/capture.h"
#include "d3d12/timeline/running_gpu.h"

namespace fp::record {

class CapturedSubmission : private RunningGpu {
 public:
  // The arguments are those of Capture::submit.
  CapturedSubmission(Capture& capture, const ObjectPtr& queue,
                     const std::vector<SubmittedList>& lists, bool were_held, bool& submitted);

  void run();

 private:
  void run(Planned part) override;
  std::expected<Bytes, std::string> read(Copy& records) override;
  std::optional<std::string> bring_structure(uint64_t address) override;
  void makes_structure(uint64_t address) override;

  void add(Planned part);
  void start(bool planned_whole);

  Capture& capture_;
  const ObjectPtr& queue_;
  const std::vector<SubmittedList>& lists_;
  bool were_held_;
  DeviceWork& work_;
  LiveObjects live_;
  api::Arena arena_;
  std::vector<DecodedList> decoded_;
  records::Submission record_;
  std::map<ObjectId, RangeSet> saved_;
  std::set<ObjectId> scribbled_;
  PlaceInCapture place_;
  LiveHost host_;
  std::vector<PlayedList> played_;
  std::unique_ptr<Playing> playing_;
};

}  // namespace fp::record

// A step of Direct3D 12 as it is read from a capture, and the sources of those.
#pragma once

#include "d3d12/interpret/call_records.h"
#include "d3d12/plan/steps.h"
#include "store/step_sources.h"

namespace fp {

struct Step {
  steps::Kind kind{};
  Bytes bytes;
  // The file's event for each call of a submission, as a Plan numbers them, or the one event of a
  // QueueCall or Present. A View has the event before it, and an added call that of its cause.
  std::vector<int64_t> events;

  void visit(auto visitor) const { steps::visit(std::to_underlying(kind), bytes, visitor); }
};

template <class Typed>
Step step_of(const Typed& body, std::vector<int64_t> events = {}) {
  return {Typed::kind, packed(body), std::move(events)};
}

// From a file or spool of that format, with no events. Throws an Error for bad input.
Step step_from(uint32_t format, StoredStep body);

using StepSource = SourceOf<Step>;
using StepFilter = FilterOf<Step>;

class FileSteps : public FileSourceOf<Step> {
 public:
  explicit FileSteps(const FrameFile& file);

  std::optional<Step> next() override;
  void rewind() override;
  Bytes shader(Hash hash) override;

 private:
  int64_t last_event_ = 0;
};

// The event of each call, where `execute` is that of ExecuteCommandLists itself.
std::vector<int64_t> events_of(const steps::Submission& submission, int64_t execute);

// Reads the records that were kept for a call of the plan.
ReadBytes kept_records(StepSource& source, const Plan& plan, uint32_t call, Objects& objects);

// The shaders that a call which makes an object names.
std::vector<Hash> shaders_named(const steps::Created& created);

}  // namespace fp

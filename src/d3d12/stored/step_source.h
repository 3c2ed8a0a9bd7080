// A capture's steps in order, with the bytes that they name. A replay runs one, and an edit or a
// cut turns one into another.
#pragma once

#include "d3d12/interpret/call_records.h"
#include "d3d12/plan/steps.h"
#include "store/stored_step.h"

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

class StepSource {
 public:
  virtual ~StepSource() = default;

  // Empty at the end.
  virtual std::optional<Step> next() = 0;
  // Goes back to before the first step.
  virtual void rewind() = 0;

  // The bytes of a copy that is no checkpoint. Empty where the capture has a gap.
  virtual std::optional<Bytes> contents(uint64_t copy) = 0;
  // The same for a checkpoint, as the live run left it.
  virtual std::optional<Bytes> checkpoint(uint64_t copy) = 0;
  // Throws an Error if there is no such shader.
  virtual Bytes shader(Hash hash) = 0;
};

// Passes on all that it does not override.
class StepFilter : public StepSource {
 public:
  explicit StepFilter(StepSource& source) : source_(source) {}

  std::optional<Step> next() override { return source_.next(); }
  void rewind() override { source_.rewind(); }
  std::optional<Bytes> contents(uint64_t copy) override { return source_.contents(copy); }
  std::optional<Bytes> checkpoint(uint64_t copy) override { return source_.checkpoint(copy); }
  Bytes shader(Hash hash) override { return source_.shader(hash); }

 protected:
  StepSource& source_;
};

class FileSteps : public StepSource {
 public:
  explicit FileSteps(const FrameFile& file);

  std::optional<Step> next() override;
  void rewind() override;
  std::optional<Bytes> contents(uint64_t copy) override;
  std::optional<Bytes> checkpoint(uint64_t copy) override;
  Bytes shader(Hash hash) override;

 private:
  const FrameFile& file_;
  StoredSteps records_;
  Statement contents_, checkpoint_, shader_;
  int64_t last_event_ = 0;
};

// The event of each call, where `execute` is that of ExecuteCommandLists itself.
std::vector<int64_t> events_of(const steps::Submission& submission, int64_t execute);

// Reads the records that were kept for a call of the plan.
ReadBytes kept_records(StepSource& source, const Plan& plan, uint32_t call, Objects& objects);

// The shaders that a call which makes an object names.
std::vector<Hash> shaders_named(const steps::Created& created);

}  // namespace fp

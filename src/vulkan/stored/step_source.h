// A capture's steps in order, with the bytes that they name. A replay runs one, and an edit or a
// cut turns one into another.
#pragma once

#include "store/stored_step.h"
#include "vulkan/plan/steps.h"

namespace fp::vk {

struct Step {
  template <class Typed>
  Typed* as() {
    return std::get_if<Typed>(&body);
  }
  template <class Typed>
  const Typed* as() const {
    return std::get_if<Typed>(&body);
  }
  // Null for a step that has none.
  const Plan* plan() const;
  // The file's event for a call of a submission. A call that an edit adds has that of its cause.
  int64_t event_of(uint32_t call) const { return call < events.size() ? events[call] : event; }

  StepBody body;
  int64_t event = 0;  // Its own, or for a step that has none the next.
  std::vector<int64_t> events;
};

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
  // A module of SPIR-V. Throws an Error if there is none.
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
  Statement contents_, checkpoint_, shader_, last_event_of_;
  int64_t last_event_ = 0;
  int64_t submissions_ = 0;
};

}  // namespace fp::vk

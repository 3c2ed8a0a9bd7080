// A step of Vulkan as it is read from a capture, and the sources of those.
#pragma once

#include "store/step_sources.h"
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

using StepSource = SourceOf<Step>;
using StepFilter = FilterOf<Step>;

class FileSteps : public FileSourceOf<Step> {
 public:
  explicit FileSteps(const FrameFile& file);

  std::optional<Step> next() override;
  void rewind() override;
  Bytes shader(Hash hash) override;

 private:
  Statement last_event_of_;
  int64_t last_event_ = 0;
  int64_t submissions_ = 0;
};

}  // namespace fp::vk

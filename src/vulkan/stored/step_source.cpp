#include "vulkan/stored/step_source.h"

#include <numeric>

#include "base/error.h"

namespace fp::vk {

const Plan* Step::plan() const {
  if (const auto* submission = as<step::Submission>()) return &submission->plan;
  if (const auto* contents = as<step::Contents>()) return &contents->plan;
  const auto* const present = as<step::Present>();
  return present ? &present->plan : nullptr;
}

FileSteps::FileSteps(const FrameFile& file)
    : FileSourceOf(file),
      last_event_of_(file.prepare("SELECT last_event FROM submissions WHERE id = ?")) {}

std::optional<Step> FileSteps::next() {
  const std::optional<StoredStep> stored = records_.next();
  if (!stored) return std::nullopt;
  Step step{.body = step_body(stored->kind, stored->bytes), .event = last_event_ + 1};
  if (step.as<step::QueueCall>() || step.as<step::Present>()) ++last_event_;
  if (const auto* submission = step.as<step::Submission>()) {
    last_event_ = last_event_of_.with(++submissions_).step() ? last_event_of_.integer(0) : 0;
    if (last_event_ < step.event || last_event_ - step.event > std::ssize(submission->calls))
      bad_input("the capture is damaged: submission {} lacks its events", submissions_);
    step.events.resize(last_event_ - step.event);
    std::iota(step.events.begin(), step.events.end(), step.event + 1);
  }
  return step;
}

void FileSteps::rewind() {
  records_.rewind();
  last_event_ = submissions_ = 0;
}

// A module with several entry points has no row, but one for each of those.
Bytes FileSteps::shader(Hash hash) {
  std::optional<Bytes> code = listed_shader(hash);
  return code ? std::move(*code) : file_.blob(hash);
}

}  // namespace fp::vk

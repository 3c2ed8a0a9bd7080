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
    : file_(file),
      records_(file),
      contents_(file.prepare("SELECT blob FROM contents WHERE id = ?")),
      checkpoint_(file.prepare("SELECT blob FROM checkpoints WHERE id = ?")),
      shader_(file.prepare("SELECT blob FROM shaders WHERE hash = ?")),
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

std::optional<Bytes> FileSteps::contents(uint64_t copy) {
  if (!contents_.with(copy).step()) return std::nullopt;
  return file_.blob(contents_.string(0));
}

std::optional<Bytes> FileSteps::checkpoint(uint64_t copy) {
  if (!checkpoint_.with(copy).step()) return std::nullopt;
  return file_.blob(checkpoint_.string(0));
}

// A module with several entry points has no row, but one for each of those.
Bytes FileSteps::shader(Hash hash) {
  const std::string hex = to_hex(hash);
  return shader_.with(std::string_view(hex)).step() ? file_.blob(shader_.string(0))
                                                    : file_.blob(hash);
}

}  // namespace fp::vk

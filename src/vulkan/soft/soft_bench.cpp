#include "vulkan/soft/soft_bench.h"

#include "vulkan/interpret/interpreter.h"
#include "vulkan/soft/flat_stretch.h"

namespace fp::vk::soft {
namespace {

// Interprets a submission up to one call after another, and starts again to go back.
class CallCursor {
 public:
  CallCursor(ByteView calls, Objects& objects) : in_(calls), interpreter_(objects) {}

  bool has_passed(uint32_t call) const { return action_ && action_->number > call; }
  const Action& reach(uint32_t call) {
    while (!action_ || action_->number < call) action_ = &interpreter_.next(in_);
    return *action_;
  }

 private:
  ByteReader in_;
  Interpreter interpreter_;
  const Action* action_ = nullptr;
};

class SoftBench : public redo::Bench {
 public:
  SoftBench(const FrameFile& file, redo::Settings settings)
      : source_(file), machine_(source_, shaders_, settings) {
    while (std::optional<Step> step = source_.next()) {
      if (!step->events.empty()) submissions_[step->events.back()] = steps_.size();
      steps_.push_back(std::move(*step));
    }
  }

 private:
  const FlatStretch& flat() const { return static_cast<const FlatStretch&>(stretch()); }

  redo::Memory& memory() override { return machine_.memory; }
  Standard standard() const override { return Standard::Vulkan; }

  std::shared_ptr<redo::Outline> flatten(EventSpan events, const LiveBytes& live) override {
    const auto found = submissions_.lower_bound(events.first);
    if (found == submissions_.end() || std::cmp_less(events.first, steps_[found->second].events[0]))
      unknowable("event {} is in no command buffer", events.first);
    follow_up_to(found->second);
    return soft::flatten(steps_[found->second], events, machine_.objects, source_, live);
  }

  void seek(const redo::Outline& stretch) override {
    follow_up_to(static_cast<const FlatStretch&>(stretch).step - steps_.data());
  }

  void follow_up_to(size_t step) {
    cursor_.reset();
    if (followed_ > step) {
      machine_.objects.clear();
      followed_ = 0;
    }
    for (; followed_ < step; ++followed_) machine_.follow(steps_[followed_].body);
  }

  void start_over() override { machine_.counters = flat().counters; }

  const Action& action_of(size_t work) {
    const uint32_t call = flat().calls[work].call;
    if (!cursor_ || cursor_->has_passed(call))
      cursor_.emplace(flat().step->as<step::Submission>()->calls, machine_.objects);
    return cursor_->reach(call);
  }

  void make_work(size_t work, redo::Wishes wishes, const redo::WorkUser& use) override {
    const std::optional<Command>& command = flat().calls[work].command;
    if (!command) unknowable("the commands of event {} are not known", works()[work].event);
    soft::with_work(machine_, action_of(work), *command, wishes, use);
  }

  void run_other(size_t work, const redo::CopyTaker& take) override {
    const std::optional<Copy>& put_back = flat().calls[work].put_back;
    if (!put_back) return run_transfer(machine_, action_of(work), take);
    if (const std::optional<Bytes> bytes = source_.contents(put_back->id))
      machine_.memory.put(put_back->region, *bytes);
  }

  FileSteps source_;
  std::vector<Step> steps_;
  std::map<uint64_t, size_t> submissions_;  // By last event.
  Shaders shaders_;
  Machine machine_;
  size_t followed_ = 0;  // So many of the steps have made the objects.
  std::optional<CallCursor> cursor_;
};

}  // namespace

std::unique_ptr<redo::Bench> make_bench(const FrameFile& file, redo::Settings settings) {
  return std::make_unique<SoftBench>(file, settings);
}

}  // namespace fp::vk::soft

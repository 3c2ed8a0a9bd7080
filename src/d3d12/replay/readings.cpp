#include "d3d12/replay/readings.h"

#include <algorithm>

#include "d3d12/interpret/resource_states.h"
#include "d3d12/plan/copies.h"
#include "d3d12/plan/splits.h"
#include "d3d12/replay/cut_tapes.h"
#include "format/capture_settings.h"

#include "base/error.h"

namespace fp {
namespace {

// Above the id of any stored checkpoint.
constexpr uint64_t kFirstAdded = uint64_t{1} << 62;

// Reads the recording's own checkpoints, unless the request names targets.
class Reader : public StepFilter, public ReplayObserver {
 public:
  Reader(StepSource& source, const ReadingRequest& request, ReadingSink& sink)
      : StepFilter(source), request_(request), sink_(sink) {}

  void run(ID3D12Device* device, const ReplayOptions& options) {
    replay(*this, device, *this, options);
  }

 protected:
  bool is_target(const Copy& copy) const {
    return is_checkpoint(copy.kind) && std::ranges::contains(request_.targets, copy.id);
  }

  std::vector<Copy> targets_in(const Plan& plan) const {
    std::vector<Copy> targets = plan.copies;
    std::erase_if(targets, [&](const Copy& copy) { return !is_target(copy); });
    return targets;
  }

  // The id for a copy that gives this reading.
  uint64_t add(ReadingId id) {
    added_.push_back(id);
    return kFirstAdded + added_.size() - 1;
  }

  const ReadingRequest& request_;
  ReadingSink& sink_;
  bool is_last_step_ = false;

 private:
  std::optional<ReadingId> reading_of(const Copy& copy) const {
    if (copy.id >= kFirstAdded) return added_.at(copy.id - kFirstAdded);
    return request_.targets.empty() ? std::optional(ReadingId{copy.id}) : std::nullopt;
  }

  void found(const Copy& copy, ByteView bytes) override {
    if (const auto id = reading_of(copy)) sink_.found(*id, bytes);
  }
  void unread(const Copy& copy, const std::string& why) override {
    if (const auto id = reading_of(copy)) sink_.unread(*id, why);
  }
  void unwritten(const Copy& copy, const std::string& why) override { sink_.unwritten(copy, why); }

  std::optional<Bytes> replacement(const Copy& copy) override {
    // An input may lie in an upload heap, and its contents are there already.
    if (copy.id >= kFirstAdded || copy.kind == CopyKind::Input || is_target(copy))
      return std::nullopt;
    return source_.checkpoint(copy.id);
  }

  bool wants_more() override { return !is_last_step_; }

  std::vector<ReadingId> added_;
};

class SweepingReader : public Reader {
 public:
  using Reader::Reader;

 private:
  std::optional<Step> next() override {
    std::optional<Step> step = source_.next();
    if (!step || step->kind != steps::Kind::Submission) return step;
    auto submission = unpacked<steps::Submission>(step->bytes);
    const std::vector<Copy> targets = targets_in(submission.plan);
    if (targets.empty()) return step;
    for (const uint64_t draw : request_.draws) {
      const auto call = std::ranges::find(step->events, static_cast<int64_t>(draw));
      if (call == step->events.end()) bad_input("event {} is not in the pass's submission", draw);
      for (Copy copy : targets) {
        copy.id = add({copy.id, EventId{draw}});
        copy.after = call - step->events.begin();
        insert(copy, submission.plan);
      }
    }
    is_last_step_ = true;
    return step_of(submission, std::move(step->events));
  }

  static void insert(const Copy& copy, Plan& plan) {
    plan.copies.insert(std::ranges::lower_bound(plan.copies, copy.after, {}, &Copy::after), copy);
    for (Split& split : plan.splits) split.copy += split.after >= copy.after;
  }
};

// Once the submission has ended, a direct queue can make the copies whatever was going on.
class StoppingReader : public Reader {
 public:
  StoppingReader(StepSource& source, const ReadingRequest& request, ReadingSink& sink, EventId draw)
      : Reader(source, request, sink), draw_(draw) {
    cutting::SurveyedSteps survey = cutting::survey_for_cut(source, {draw, draw});
    stop_ = {survey.last.step, survey.last.index + (request.way == ReadingWay::StopAfter)};
    resources_ = std::move(survey.at_end);
  }

 private:
  std::optional<Step> next() override {
    const uint32_t at = at_++;
    is_last_step_ = at > stop_.step;
    if (is_last_step_) return step_of(reads_);
    std::optional<Step> step = source_.next();
    if (at < stop_.step) return step;
    const auto submission = unpacked<steps::Submission>(step->bytes);
    for (const Copy& target : targets_in(submission.plan)) plan_read(target);
    split_for_budget(reads_.plan, CaptureSettings{}.budget, {true});
    return step_of(cutting::first_calls(submission, stop_.index), std::move(step->events));
  }

  void plan_read(const Copy& target) {
    const TrackedResource& resource = resources_.at(target.region.resource);
    auto copy =
        copy_from(resource, target.region, decayed(resource), D3D12_COMMAND_LIST_TYPE_DIRECT);
    if (!copy) return sink_.unread({target.id, draw_}, copy.error().reason);
    copy->kind = target.kind;
    copy->format = target.format;
    copy->id = add({target.id, draw_});
    reads_.plan.copies.push_back(*copy);
  }

  EventId draw_;
  Position stop_;
  std::map<ObjectId, TrackedResource> resources_;
  steps::Contents reads_;
  uint32_t at_ = 0;
};

}  // namespace

void take_readings(StepSource& source, const ReadingRequest& request, ID3D12Device* device,
                   const ReplayOptions& options, ReadingSink& sink) {
  if (request.way == ReadingWay::Checkpoints)
    return Reader(source, request, sink).run(device, options);
  if (request.way == ReadingWay::Sweep)
    return SweepingReader(source, request, sink).run(device, options);
  for (const uint64_t draw : request.draws)
    StoppingReader(source, request, sink, EventId{draw}).run(device, options);
}

}  // namespace fp

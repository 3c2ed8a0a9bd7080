#include "d3d12/replay/readings.h"

#include "base/error.h"
#include "d3d12/plan/copies.h"
#include "d3d12/plan/splits.h"
#include "d3d12/replay/cut_tapes.h"
#include "format/capture_settings.h"

namespace fp {
namespace {

// Above the id of any stored checkpoint.
constexpr uint64_t kFirstAdded = uint64_t{1} << 62;

// Each goes behind the copies that follow the same call, and so behind a split there.
void insert_reads(std::vector<Copy> reads, Plan& plan) {
  std::ranges::stable_sort(reads, {}, &Copy::after);
  for (Split& split : plan.splits)
    split.copy += std::ranges::lower_bound(reads, split.after, {}, &Copy::after) - reads.begin();
  std::vector<Copy> all;
  std::ranges::merge(plan.copies, reads, std::back_inserter(all), {}, &Copy::after, &Copy::after);
  plan.copies = std::move(all);
}

// Reads the source's own checkpoints, unless the request names targets.
class Reader : public StepFilter, public ReplayObserver {
 public:
  Reader(StepSource& source, const ReadingRequest& request, ReadingSink& sink,
         const OwnCheckpoints& own)
      : StepFilter(source), request_(request), sink_(sink), own_(own) {}

  void run(const ReplayTarget& on, const ReplayOptions& options) {
    replay(*this, on, *this, options);
  }

 protected:
  bool is_target(const Copy& copy) const {
    return is_checkpoint(copy.kind) && std::ranges::contains(request_.targets, copy.id);
  }

  // The id for a copy that gives this reading. One with no draw is a checkpoint before its work.
  uint64_t add(ReadingId id) {
    added_.push_back(id);
    return kFirstAdded + added_.size() - 1;
  }

  const ReadingRequest& request_;
  ReadingSink& sink_;
  bool is_last_step_ = false;

 private:
  std::optional<Step> next() override {
    std::optional<Step> step = source_.next();
    if (!step || step->kind != steps::Kind::Submission) return step;
    auto submission = unpacked<steps::Submission>(step->bytes);
    std::vector<Copy> reads;
    for (const Copy& copy : submission.plan.copies) {
      if (is_target(copy)) add_sweep(copy, step->events, reads);
      if (request_.targets.empty() && is_checkpoint(copy.kind))
        add_prior(copy, submission.plan, reads);
    }
    if (reads.empty()) return step;
    insert_reads(std::move(reads), submission.plan);
    return step_of(submission, std::move(step->events));
  }

  void add_prior(Copy copy, const Plan& plan, std::vector<Copy>& reads) {
    if (copy.pass > plan.passes.size() || !sink_.wants_prior(copy.id)) return;
    const uint32_t first_call = copy.pass > 0 ? plan.passes[copy.pass - 1].first : copy.after;
    if (first_call == 0) return;
    copy.after = first_call - 1;
    copy.id = add({copy.id});
    reads.push_back(copy);
  }

  void add_sweep(const Copy& target, std::span<const int64_t> events, std::vector<Copy>& reads) {
    for (const uint64_t draw : request_.draws) {
      const auto call = std::ranges::find(events, static_cast<int64_t>(draw));
      if (call == events.end()) bad_input("event {} is not in the pass's submission", draw);
      Copy& copy = reads.emplace_back(target);
      copy.id = add({target.id, EventId{draw}});
      copy.after = call - events.begin();
    }
    is_last_step_ = true;
  }

  void found(const Copy& copy, ByteView bytes) override {
    if (copy.id < kFirstAdded) {
      if (request_.targets.empty() && !own_(copy.id, bytes)) sink_.found({copy.id}, bytes);
      return;
    }
    const ReadingId id = added_.at(copy.id - kFirstAdded);
    id.draw == EventId::None ? sink_.found_prior(id.checkpoint, bytes) : sink_.found(id, bytes);
  }

  void unread(const Copy& copy, const std::string& why) override {
    const bool is_added = copy.id >= kFirstAdded;
    if (is_added != request_.targets.empty())
      sink_.unread(is_added ? added_.at(copy.id - kFirstAdded) : ReadingId{copy.id}, why);
  }

  void unwritten(const Copy& copy, const std::string& why) override {
    sink_.unwritten(is_checkpoint(copy.kind) ? copy.id : 0, not_put_back(copy, why));
  }

  std::optional<Bytes> replacement(const Copy& copy) override {
    const bool puts_back =
        copy.id < kFirstAdded && !is_target(copy) && sink_.puts_back(copy.id, copy.kind);
    return puts_back ? source_.checkpoint(copy.id) : std::nullopt;
  }

  bool wants_more() override { return !is_last_step_ && sink_.wants_more(); }

  const OwnCheckpoints& own_;
  std::vector<ReadingId> added_;
};

// Once the submission has ended, a direct queue can make the copies whatever was going on.
class StoppingReader : public Reader {
 public:
  StoppingReader(StepSource& source, const ReadingRequest& request, ReadingSink& sink,
                 const OwnCheckpoints& own, EventId draw)
      : Reader(source, request, sink, own), draw_(draw) {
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
    for (const Copy& copy : submission.plan.copies) {
      if (is_target(copy)) plan_read(copy);
    }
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

void take_readings(StepSource& source, const ReadingRequest& request, const ReplayTarget& on,
                   const ReplayOptions& options, ReadingSink& sink, const OwnCheckpoints& own) {
  if (request.way == ReadingWay::Checkpoints || request.way == ReadingWay::Sweep)
    return Reader(source, request, sink, own).run(on, options);
  for (const uint64_t draw : request.draws)
    StoppingReader(source, request, sink, own, EventId{draw}).run(on, options);
}

}  // namespace fp

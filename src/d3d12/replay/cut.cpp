#include "d3d12/replay/cut.h"

#include "base/error.h"
#include "d3d12/interpret/resource_states.h"
#include "d3d12/plan/copies.h"
#include "d3d12/plan/splits.h"
#include "d3d12/replay/cut_steps.h"
#include "d3d12/replay/cut_tapes.h"
#include "d3d12/stored/respool.h"
#include "format/capture_settings.h"
#include "model/stored_parts.h"

namespace fp {
namespace {

using namespace cutting;

// Above the id of any stored checkpoint.
constexpr uint64_t kFirstProbe = uint64_t{1} << 62;

// Runs a capture up to a call, with the live checkpoints put back, and spools what resources then
// hold. The submission ends there, so that a direct queue can make the copies whatever was going
// on.
class Probe : public StepFilter, private ReplayObserver {
 public:
  Probe(StepSource& source, Respool& spool, uint32_t start, Position stop,
        const std::map<ObjectId, TrackedResource>& resources)
      : StepFilter(source), spool_(spool), start_(start), stop_(stop), resources_(resources) {}

  void want(const Copy& of_cut) {
    const TrackedResource& resource = resources_.at(of_cut.region.resource);
    auto copy =
        copy_from(resource, of_cut.region, decayed(resource), D3D12_COMMAND_LIST_TYPE_DIRECT);
    if (!copy) return spool_.add_failure(of_cut, copy.error().reason);
    copy->kind = CopyKind::Output;
    copy->id = kFirstProbe + reads_.plan.copies.size();
    reads_.plan.copies.push_back(*copy);
    wanted_[copy->id] = of_cut;
  }

  void run(const ReplayTarget& on, ReplayOptions options) {
    if (wanted_.empty()) return;
    split_for_budget(reads_.plan, CaptureSettings{}.budget, {true});
    options.checkpoints = true;
    replay(*this, on, *this, options);
  }

  // For all that the run did not give.
  void give_up(const std::string& why) {
    for (const auto& [id, copy] : std::exchange(wanted_, {})) spool_.add_failure(copy, why);
  }

  std::vector<uint64_t> taken;

 private:
  std::optional<Step> next() override {
    for (; at_ < start_; ++at_) source_.next();
    const uint32_t at = at_++;
    if (at > stop_.step)
      return at == stop_.step + 1 ? std::optional(step_of(reads_)) : std::nullopt;
    std::optional<Step> step = source_.next();
    if (at < stop_.step) return step;
    const auto shorter = first_calls(unpacked<steps::Submission>(step->bytes), stop_.index);
    return step_of(shorter, std::move(step->events));
  }

  void rewind() override {
    source_.rewind();
    at_ = 0;
  }

  void found(const Copy& copy, ByteView bytes) override {
    if (const auto wanted = wanted_.extract(copy.id)) {
      spool_.add_bytes(wanted.mapped(), bytes);
      taken.push_back(wanted.mapped().id);
    }
  }

  void unread(const Copy& copy, const std::string& why) override {
    if (const auto wanted = wanted_.extract(copy.id)) spool_.add_failure(wanted.mapped(), why);
  }

  void unwritten(const Copy& copy, const std::string& why) override {
    spool_.write(steps::Missed{
        {GapKind::CopyFailed, 0, ObjectId::None, "before the cut: " + not_put_back(copy, why)}});
  }

  std::optional<Bytes> replacement(const Copy& copy) override {
    // An input may lie in an upload heap, and its contents are there already.
    if (copy.id >= kFirstProbe || copy.kind == CopyKind::Input) return std::nullopt;
    return source_.checkpoint(copy.id);
  }

  Respool& spool_;
  uint32_t start_;
  Position stop_;
  const std::map<ObjectId, TrackedResource>& resources_;
  steps::Contents reads_;
  std::map<uint64_t, Copy> wanted_;  // The cut's copies, by the ids of ours.
  uint32_t at_ = 0;
};

}  // namespace

CutSummary write_cut(StepSource& source, const cutting::SurveyedSteps& survey, const Choice& choice,
                     bool may_run, const ReplayTarget& on, const ReplayOptions& options,
                     const std::filesystem::path& spool_path) {
  const CutSteps cut = cut_steps(source, survey, choice, may_run);

  Respool spool(spool_path, source);
  for (const Step& step : cut.steps) {
    step.visit([&](const auto& body) {
      if constexpr (requires { body.plan; }) {
        spool.write(body);
      } else {
        spool.add(step);
      }
    });
  }

  // Results come from the original calls, not the cut's, so that verifying the cut tests it.
  Probe before(source, spool, survey.start, survey.floor.value_or(Position{}), survey.at_floor);
  Probe after(source, spool, survey.start, {survey.last.step, survey.last.index + 1},
              survey.at_end);
  StoredParts stored;
  for (const CutCopy& fill : cut.copies) {
    switch (fill.source.kind) {
      case ByteSource::Kind::ReplayBefore: before.want(fill.copy); break;
      case ByteSource::Kind::ReplayAfter: after.want(fill.copy); break;
      default: stored.add_to(spool, fill.copy, fill.source, source);
    }
  }
  CutSummary summary{cut.first_event, cut.last_event};
  before.run(on, options);
  try {
    after.run(on, options);
  } catch (const Error& error) {
    if (error.code() != ExitCode::RuntimeFailed) throw;
    summary.failure = error.what();
    after.give_up(summary.failure);
  }
  spool.finish();
  summary.replayed_contents = std::move(before.taken);
  summary.replayed_checkpoints = std::move(after.taken);
  return summary;
}

}  // namespace fp

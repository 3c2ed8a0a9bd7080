#include "vulkan/cut/cut.h"

#include "model/stored_parts.h"
#include "vulkan/cut/cut_steps.h"
#include "vulkan/interpret/interpreter.h"
#include "vulkan/stored/respool.h"

namespace fp::vk::cutting {
namespace {

// Above the id of any stored checkpoint.
constexpr uint64_t kFirstProbe = uint64_t{1} << 62;

// Within the submission of the chosen calls.
struct ProbePlaces {
  uint32_t first_unchecked = 0;  // From this call on, no live checkpoint is put back.
  uint32_t first_left_out = 0;   // From this call on, no work is done.
  CopyPlace read;
};

// Runs a capture up to a call, with the live checkpoints put back, and spools what resources then
// hold. A render pass is read at its end, with the rest of its work left out.
class Probe : public StepFilter, private ReplayObserver {
 public:
  Probe(StepSource& source, Respool& spool, const SurveyedSteps& survey, ProbePlaces places)
      : StepFilter(source), spool_(spool), survey_(survey), places_(places) {}

  void want(const Copy& of_cut) { wanted_[kFirstProbe + wanted_.size()] = of_cut; }

  void run(ReplayTarget& on, ReplayOptions options) {
    options.checkpoints = true;
    if (!wanted_.empty()) on.replay(*this, *this, options);
    give_up("the replay did not come to them");
  }

  // For all that the run did not give.
  void give_up(const std::string& why) {
    for (const auto& [id, copy] : std::exchange(wanted_, {})) spool_.add_failure(copy, why);
  }

  std::vector<uint64_t> taken;

 private:
  std::optional<Step> next() override {
    for (; at_ < survey_.start; ++at_) source_.next();
    if (at_ > survey_.last.step) return std::nullopt;
    std::optional<Step> step = source_.next();
    if (at_++ == survey_.last.step) shorten(*step->as<step::Submission>());
    return step;
  }

  void rewind() override {
    source_.rewind();
    at_ = 0;
  }

  void shorten(step::Submission& submission) const {
    Plan& plan = submission.plan;
    std::erase_if(plan.skipped, [&](uint32_t call) { return call >= places_.first_left_out; });
    interpret(submission.calls, no_objects(), [&](const Action& action) {
      const bool writes = action.runs_shaders() || action.kind == ActionKind::Transfer ||
                          action.kind == ActionKind::ResolveQueries;
      if (writes && action.number >= places_.first_left_out) plan.skipped.push_back(action.number);
    });
    std::erase_if(plan.copies, [&](const Copy& copy) {
      return is_checkpoint(copy.kind) ? copy.place.call >= places_.first_unchecked
                                      : copy.place > places_.read;
    });
    for (const auto& [id, copy] : wanted_) {
      plan.copies.push_back(
          {.id = id, .kind = CopyKind::Output, .region = copy.region, .place = places_.read});
    }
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
        {.kind = GapKind::CopyFailed,
         .reason = "before the cut: " + not_put_back(copy.kind, copy.region.resource, why)}});
  }

  void left_out(const std::string& why) override {
    spool_.write(steps::Missed{{.kind = GapKind::Unsupported, .reason = "before the cut: " + why}});
  }

  std::optional<Bytes> replacement(const Copy& copy) override {
    return copy.id >= kFirstProbe ? std::nullopt : source_.checkpoint(copy.id);
  }

  Respool& spool_;
  const SurveyedSteps& survey_;
  ProbePlaces places_;
  std::map<uint64_t, Copy> wanted_;  // The cut's copies, by the ids of ours.
  uint32_t at_ = 0;
};

}  // namespace

CutSummary write_cut(StepSource& source, const SurveyedSteps& survey, const Choice& choice,
                     bool may_run, ReplayTarget& on, const ReplayOptions& options,
                     const std::filesystem::path& spool_path) {
  const CutSteps cut = cut_steps(source, survey, choice, may_run);
  Respool spool(spool_path, source);
  for (const Step& step : cut.steps) {
    step.plan() ? std::visit([&](const auto& body) { spool.write(body); }, step.body)
                : spool.add(step);
  }

  // Results come from the original calls, not the cut's, so that verifying the cut tests it.
  const uint32_t floor = survey.floor.value_or(Position{}).index;
  const CopyPlace end{.call = survey.end, .after = true};
  Probe before(source, spool, survey,
               {.first_unchecked = floor,
                .first_left_out = floor,
                .read = survey.reopened ? end : CopyPlace{floor}});
  Probe after(source, spool, survey,
              {.first_unchecked = survey.first.index,
               .first_left_out = survey.last.index + 1,
               .read = end});
  StoredParts stored;
  for (const auto& [copy, from] : cut.copies) {
    switch (from.kind) {
      case ByteSource::Kind::ReplayBefore: before.want(copy); break;
      case ByteSource::Kind::ReplayAfter: after.want(copy); break;
      default: stored.add_to(spool, copy, from, source);
    }
  }
  CutSummary summary{.first_event = cut.first_event, .last_event = cut.last_event};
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

}  // namespace fp::vk::cutting

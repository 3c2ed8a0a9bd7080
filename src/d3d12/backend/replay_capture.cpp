#include "d3d12/backend/replay_capture.h"

#include "d3d12/plan/steps.h"

namespace fp {
namespace {

// A failed copy is tried again, and the replay has not hung.
constexpr std::array kLastingGaps{GapKind::OutputLimit, GapKind::Budget,      GapKind::WrongState,
                                  GapKind::Unsupported, GapKind::ForeignList, GapKind::UnmetWait,
                                  GapKind::Truncated,   GapKind::Fault};

}  // namespace

ReplayCapture::ReplayCapture(const FrameFile& file, StepSource& source,
                             const std::filesystem::path& spool)
    : respool_(spool, source) {
  for (const char* key : {"first_frame", steps::kExperimentalShaders}) {
    if (const std::string value = file.meta(key); !value.empty())
      respool_.write(steps::Meta{key, value});
  }
  Statement row = file.prepare("SELECT event, kind, resource, reason FROM gaps ORDER BY event, id");
  while (row.step()) {
    for (const GapKind kind : kLastingGaps) {
      if (kind_name(kind) != row.string(1)) continue;
      gaps_.push_back({row.integer(0), {kind, 0, ObjectId(row.integer(2)), row.string(3)}});
    }
  }
}

void ReplayCapture::add(const Step& step) {
  if (step.kind == steps::Kind::Stall || step.kind == steps::Kind::Messages) return;
  step.visit([&](const auto& body) {
    if constexpr (requires { body.plan; }) {
      for (const Gap& gap : body.plan.gaps) planned_gaps_.emplace(gap.kind, gap.reason);
    }
  });
  if (!step.events.empty()) add_gaps_up_to(step.events.back());
  respool_.add(step);
}

// Plans bring their own gaps along. The others are only in the original's table.
void ReplayCapture::add_gaps_up_to(int64_t event) {
  for (; !gaps_.empty() && gaps_.front().event <= event; gaps_.pop_front()) {
    const Gap& gap = gaps_.front().gap;
    if (!planned_gaps_.contains({gap.kind, gap.reason})) respool_.write(steps::Missed{gap});
  }
}

void ReplayCapture::finish(const RanOn& on) {
  for (const steps::Meta& fact : facts_of_run(on)) respool_.write(fact);
  add_gaps_up_to(INT64_MAX);
  respool_.finish();
}

}  // namespace fp

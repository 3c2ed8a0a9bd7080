#include "d3d12/backend/replay_capture.h"

#include "d3d12/plan/steps.h"

namespace fp {

ReplayCapture::ReplayCapture(const FrameFile& file, StepSource& source,
                             const std::filesystem::path& spool)
    : respool_(spool, source), gaps_(file) {
  for (const char* key : {"first_frame", steps::kExperimentalShaders}) {
    if (const std::string value = file.meta(key); !value.empty())
      respool_.write(steps::Meta{key, value});
  }
}

void ReplayCapture::add(const Step& step) {
  if (step.kind == steps::Kind::Stall || step.kind == steps::Kind::Messages) return;
  step.visit([&](const auto& body) {
    if constexpr (requires { body.plan; }) gaps_.add_planned(body.plan.gaps);
  });
  if (!step.events.empty()) add_gaps_up_to(step.events.back());
  respool_.add(step);
}

void ReplayCapture::add_gaps_up_to(int64_t event) {
  for (const steps::Missed& missed : gaps_.take_up_to(event)) respool_.write(missed);
}

void ReplayCapture::finish(const RanOn& on) {
  for (const steps::Meta& fact : facts_of_run(on)) respool_.write(fact);
  add_gaps_up_to(INT64_MAX);
  respool_.finish();
}

}  // namespace fp

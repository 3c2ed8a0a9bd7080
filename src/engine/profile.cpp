#include "engine/profile.h"

#include "model/overloaded.h"

namespace fp {

void Profile::Samples::add(int64_t nanoseconds) {
  min_ = std::min(min_, nanoseconds);
  max_ = std::max(max_, nanoseconds);
  if (++count_ <= kMostSamples) return kept_.push_back(nanoseconds);
  const uint64_t place = std::uniform_int_distribution<uint64_t>(0, count_ - 1)(random_);
  if (place < kMostSamples) kept_[place] = nanoseconds;
}

TimeSpread Profile::Samples::spread() const {
  TimeSpread found = spread_of(kept_);
  if (count_ > 0) std::tie(found.min, found.max) = std::pair(min_, max_);
  return found;
}

void Profile::Runs::add(const live::WorkByShader& run) {
  int64_t sum = 0;
  for (const auto& [shader, work] : run) {
    auto& [samples, total] = shaders[shader];
    samples.add(work.nanoseconds);
    total += work;
    sum += work.nanoseconds;
  }
  whole.add(sum);
}

void Profile::add(const std::string& process, const live::Message& message) {
  std::visit(Overloaded{[&](const live::TimedSubmission& each) { add_times(process, each); },
                        [&](const RanOn& on) { add_device(on); },
                        [&](const live::NotTimed& each) { problems_.insert(each.why); },
                        [&](const live::RuleApplied& each) { rules_.insert(each.rule); },
                        [](const live::RulesInForce&) {}, [](const live::Note&) {}},
             message);
}

void Profile::add_times(const std::string& process, const live::TimedSubmission& submission) {
  constexpr size_t kMostOpenFrames = 64;
  if (submission.work.empty()) return;
  has_frames_ |= submission.frame > 1;
  if (!has_frames_) submissions_.add(submission.work);
  auto& open = open_frames_[process];
  for (const auto& [shader, work] : submission.work) open[submission.frame][shader] += work;
  if (open.size() > kMostOpenFrames) frames_.add(open.extract(open.begin()).mapped());
}

void Profile::add_device(const RanOn& on) {
  if (!ran_on_) ran_on_ = on;
  if (ran_on_->fields() != on.fields())
    problems_.insert(text("the times are mixed with those of {}", ran_on_text(on)));
}

TimeResult Profile::result(const std::string& program) const {
  Runs runs = has_frames_ ? frames_ : submissions_;
  for (const auto& open : open_frames_ | std::views::values) {
    for (const live::WorkByShader& frame : open | std::views::values) {
      if (has_frames_) runs.add(frame);
    }
  }
  TimeResult result{.file = program,
                    .captured_on = ran_on_.value_or(RanOn{}),
                    .replayed_on = ran_on_.value_or(RanOn{}),
                    .runs = static_cast<uint32_t>(runs.whole.count()),
                    .problems = {problems_.begin(), problems_.end()},
                    .frame = runs.whole.spread(),
                    .unit = has_frames_ ? "frame" : "submission",
                    .rules = {rules_.begin(), rules_.end()}};
  for (const auto& [shader, found] : runs.shaders) {
    TimedRow& row = result.events.emplace_back(TimedRow{.kind = shader.draws ? "draw" : "dispatch",
                                                        .time = found.first.spread(),
                                                        .runs = found.first.count(),
                                                        .total = found.second});
    if (shader.stage != Stage::Library)
      row.shaders[std::string(stage_name(shader.stage))] = to_hex(shader.hash);
  }
  std::ranges::stable_sort(result.events, std::greater(),
                           [](const TimedRow& row) { return row.total.nanoseconds; });
  return result;
}

}  // namespace fp

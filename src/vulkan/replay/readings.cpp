#include "vulkan/replay/readings.h"

#include <set>

#include "base/error.h"
#include "vulkan/interpret/interpreter.h"

namespace fp::vk {
namespace {

// Above the id of any stored checkpoint.
constexpr uint64_t kPriorBit = uint64_t{1} << 62;

// With no draw it reads the source's own checkpoints. With one, it reads the request's targets
// after a pass whose later draws and clears are left out, since no copy can be made inside it.
class Reader : public StepFilter, public ReplayObserver {
 public:
  Reader(StepSource& source, const ReadingRequest& request, ReadingSink& sink, EventId draw)
      : StepFilter(source), request_(request), sink_(sink), draw_(draw) {}

 private:
  bool is_target(const Copy& copy) const {
    return is_checkpoint(copy.kind) && std::ranges::contains(request_.targets, copy.id);
  }

  std::optional<Step> next() override {
    std::optional<Step> step = source_.next();
    auto* const submission = step ? step->as<step::Submission>() : nullptr;
    if (!submission) return step;
    if (draw_ == EventId::None) add_priors(submission->plan);
    is_last_step_ =
        std::ranges::any_of(submission->plan.copies, std::bind_front(&Reader::is_target, this));
    if (is_last_step_) stop_at_draw(*submission, step->events);
    return step;
  }

  void add_priors(Plan& plan) {
    const size_t count = plan.copies.size();
    for (size_t i = 0; i < count; ++i) {
      Copy prior = plan.copies[i];
      if (!is_checkpoint(prior.kind) || prior.pass != 0 || prior.deferred || !prior.place.after ||
          !sink_.wants_prior(prior.id))
        continue;
      prior.id |= kPriorBit;
      prior.place.after = false;
      plan.copies.push_back(prior);
    }
    if (plan.copies.size() > count) std::ranges::stable_sort(plan.copies, {}, &Copy::place);
  }

  void stop_at_draw(step::Submission& submission, std::span<const int64_t> events) {
    const auto draw = std::ranges::find(events, static_cast<int64_t>(draw_));
    if (draw == events.end()) bad_input("event {} is not in the pass's submission", draw_);
    const auto first =
        static_cast<uint32_t>(draw - events.begin()) + (request_.way != ReadingWay::StopBefore);
    std::set<uint32_t> skipped(submission.plan.skipped.begin(), submission.plan.skipped.end());
    interpret(submission.calls, no_objects(), [&](const Action& action) {
      const bool writes = action.runs_shaders() || action.kind == ActionKind::Transfer;
      if (writes && action.number >= first) skipped.insert(action.number);
    });
    submission.plan.skipped.assign(skipped.begin(), skipped.end());
  }

  void found(const Copy& copy, ByteView bytes) override {
    if (copy.id & kPriorBit) return sink_.found_prior(copy.id & ~kPriorBit, bytes);
    if (draw_ == EventId::None || is_target(copy)) sink_.found({copy.id, draw_}, bytes);
  }

  void unread(const Copy& copy, const std::string& why) override {
    if ((copy.id & kPriorBit) == 0 && (draw_ == EventId::None || is_target(copy)))
      sink_.unread({copy.id, draw_}, why);
  }

  void unwritten(const Copy& copy, const std::string& why) override {
    sink_.unwritten(is_checkpoint(copy.kind) ? copy.id : 0,
                    not_put_back(copy.kind, copy.region.resource, why));
  }

  std::optional<Bytes> replacement(const Copy& copy) override {
    const bool puts_back =
        (copy.id & kPriorBit) == 0 && !is_target(copy) && sink_.puts_back(copy.id, copy.kind);
    return puts_back ? source_.checkpoint(copy.id) : std::nullopt;
  }

  bool wants_more() override { return !is_last_step_ && sink_.wants_more(); }

  const ReadingRequest& request_;
  ReadingSink& sink_;
  EventId draw_;
  bool is_last_step_ = false;
};

}  // namespace

void take_readings(StepSource& source, const ReadingRequest& request, ReplayTarget& on,
                   const ReplayOptions& options, ReadingSink& sink) {
  const bool has_draws = request.way != ReadingWay::Checkpoints;
  for (const uint64_t draw : has_draws ? request.draws : std::vector<uint64_t>{0}) {
    Reader reader(source, request, sink, EventId{draw});
    on.replay(reader, reader, options);
  }
}

}  // namespace fp::vk

#include "vulkan/soft/soft_replay.h"

#include "base/error.h"
#include "redo/unknown_parts.h"
#include "vulkan/interpret/interpreter.h"
#include "vulkan/soft/machine.h"
#include "vulkan/soft/queries.h"
#include "vulkan/soft/reach.h"
#include "vulkan/soft/stream_counters.h"

namespace fp::vk::soft {
namespace {

class SoftRunner {
 public:
  SoftRunner(Machine& machine, StepSource& source, ReplayObserver& observer,
             const ReplayOptions& options, redo::Inspector* inspector)
      : machine_(machine),
        source_(source),
        observer_(observer),
        options_(options),
        inspector_(inspector) {}

  void run(const Step& step) {
    machine_.follow(step.body);
    if (const auto* destroyed = step.as<steps::Destroyed>()) machine_.memory.forget(destroyed->id);
    if (step.as<steps::Restart>()) {
      machine_.memory.clear();
      unknown_.clear();
    }
    copies_ = step.plan() ? step.plan()->copies : std::span<const Copy>();
    if (const auto* submission = step.as<step::Submission>()) submit(step, *submission);
    copy_up_to({.call = UINT32_MAX, .after = true});
  }

 private:
  // Only the program's calls take time, and none of the copies between them.
  void submit(const Step& step, const step::Submission& submission) {
    if (inspector_) inspector_->settle(ObjectId::None);
    const std::vector<CopyPlace> places = observer_.timed_places(step, machine_.objects);
    std::vector<int64_t> times;
    std::chrono::nanoseconds spent{};
    const auto reach = [&](CopyPlace place) {
      while (times.size() < places.size() && places[times.size()] <= place)
        times.push_back(spent.count());
      copy_up_to(place);
    };
    interpret(submission.calls, machine_.objects, [&](const Action& action) {
      event_ = step.event_of(action.number);
      reach({.call = action.number});
      if (is_gpu_work(action.kind) && !submission.plan.skips(action.number)) {
        const auto start = std::chrono::steady_clock::now();
        see(action);
        spent += std::chrono::steady_clock::now() - start;
      }
      reach({.call = action.number, .after = true});
    });
    if (!places.empty()) observer_.timed(times);
  }

  void see(const Action& action) {
    if (inspector_) put_in_order(action);
    if (action.kind == ActionKind::Predicate) return read_condition(action);
    if (action.queries.pool && action.kind != ActionKind::ResolveQueries)
      return queries_.follow(action);
    if (!action.runs_shaders() && !moves_bytes(action) && !action.queries.pool) return;
    if (is_conditional(action) && !condition_unknown_.empty())
      return leave_out(action, condition_unknown_);
    try {
      if (is_conditional(action) && !is_rendered(action, condition_)) return;
      const std::string why = make_known(action);
      why.empty() ? attempt(action) : leave_out(action, why);
    } catch (const Error& error) {
      if (error.code() != ExitCode::Incomplete) throw;
      leave_out(action, text("event {} was not run: {}", event_, error.what()));
    }
  }

  // Whether a barrier or a dependency is enough is not asked here, so any counts.
  void put_in_order(const Action& action) {
    if (action.kind == ActionKind::Barrier || action.kind == ActionKind::BeginPass ||
        action.kind == ActionKind::EndPass)
      inspector_->settle(ObjectId::None);
    // What a transfer leaves is not the work of the shader that wrote there last.
    for (const Access& each : action.named) {
      if (each.writes) inspector_->settle(each.resource->id);
    }
  }

  void read_condition(const Action& action) {
    condition_.clear();
    condition_unknown_.clear();
    if (action.named.empty()) return;
    const Region word = regions_of(action.named[0])[0];
    condition_unknown_ = unknown_.why_unknown(word);
    if (condition_unknown_.empty()) condition_ = bytes_in(word);
  }

  Bytes bytes_in(const Region& region) {
    const ByteView bytes = machine_.memory.bytes_of(region);
    return {bytes.begin(), bytes.end()};
  }

  // What the call fills will be known. Gives why something else that it reaches is not.
  std::string make_known(const Action& action) {
    if (unknown_.empty()) return {};
    std::vector<Access> all = reach_of(action, machine_.objects);
    std::ranges::copy_if(action.named, std::back_inserter(all),
                         [](const Access& each) { return each.role == Role::Arguments; });
    for (const Access& each : all) {
      for (const Region& region : regions_of(each)) {
        if (each.fills) unknown_.remove(region);
        std::string why = unknown_.why_unknown(region);
        // A view that the CPU cannot keep tells so itself, if it is used.
        if (!why.empty() && machine_.memory.describe(region).lack.empty()) return why;
      }
    }
    return {};
  }

  void attempt(const Action& action) {
    if (action.kind == ActionKind::ResolveQueries) {
      for (const Access& each : action.named)
        queries_.copy(action.queries, machine_.memory.bytes_of(regions_of(each)[0]));
      return;
    }
    if (!action.runs_shaders()) return run_transfer(machine_, action);
    const std::vector<DrawCounts> commands =
        commands_in(action, std::bind_front(&SoftRunner::bytes_in, this))
            .value_or(std::vector{action.counts});
    for (uint32_t index = 0; index < commands.size(); ++index) {
      with_work(machine_, action, {.counts = commands[index], .index = index},
                {.listed = inspector_ != nullptr}, [&](redo::Work& work) {
                  if (work.is_draw) work.draw.tally = queries_.tally(work.pipeline);
                  inspector_ ? inspector_->run(work, event_) : work.run();
                });
    }
  }

  void leave_out(const Action& action, const std::string& why) {
    const bool draws = action.kind == ActionKind::Draw;
    if (draws) queries_.spoil();
    if ((draws && action.state.scope.streams) || begins_feedback(action)) machine_.counters.reset();
    if (inspector_ && action.runs_shaders()) inspector_->skipped(event_, why);
    if (!action.queries.pool) observer_.left_out(why);
    for (const Access& each : reach_of(action, machine_.objects)) {
      if (!each.writes) continue;
      for (const Region& region : regions_of(each)) unknown_.add(region, why);
    }
  }

  void copy_up_to(CopyPlace place) {
    for (; !copies_.empty() && copies_[0].place <= place; copies_ = copies_.subspan(1)) {
      const Copy& copy = copies_[0];
      if (is_checkpoint(copy.kind)) {
        if (options_.checkpoints) read(copy);
      } else if (copy.kind != CopyKind::Undefined || options_.checkpoints) {
        unknown_.put(copy.region, source_.contents(copy.id));
      }
    }
  }

  void read(const Copy& copy) {
    if (const std::string why = unknown_.why_unknown(copy.region); !why.empty()) {
      observer_.unread(copy, why);
      return unknown_.put(copy.region, source_.checkpoint(copy.id));
    }
    observer_.found(copy, machine_.memory.bytes_of(copy.region));
    unknown_.put(copy.region, observer_.replacement(copy));
  }

  Machine& machine_;
  StepSource& source_;
  ReplayObserver& observer_;
  const ReplayOptions& options_;
  redo::Inspector* inspector_;
  redo::UnknownParts unknown_{machine_.memory};
  QueryResults queries_;

  std::span<const Copy> copies_;  // Those of the step that are still to come.
  int64_t event_ = 0;
  Bytes condition_;
  std::string condition_unknown_;
};

// Goes on from each checkpoint with the live run's bytes.
class LiveObserver : public ReplayObserver {
 public:
  explicit LiveObserver(StepSource& source) : source_(source) {}

 private:
  std::optional<Bytes> replacement(const Copy& copy) override {
    return source_.checkpoint(copy.id);
  }
  void unwritten(const Copy&, const std::string&) override {}

  StepSource& source_;
};

}  // namespace

void SoftTarget::replay(StepSource& source, ReplayObserver& observer,
                        const ReplayOptions& options) {
  source.rewind();
  Machine machine(source, shaders_, settings_);
  SoftRunner runner(machine, source, observer, options, inspector_);
  while (const std::optional<Step> step = observer.wants_more() ? source.next() : std::nullopt) {
    observer.reached(*step);
    runner.run(*step);
  }
}

CheckedShaders check_shaders(const FrameFile& file, std::span<const int64_t> chosen,
                             redo::Settings settings, const Progress& progress) {
  FileSteps steps(file);
  LiveObserver observer(steps);
  redo::Inspector inspector(chosen, progress);
  SoftTarget(settings, &inspector).replay(steps, observer, {});
  return std::move(inspector).result();
}

}  // namespace fp::vk::soft

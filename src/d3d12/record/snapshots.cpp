#include "d3d12/record/snapshots.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/log.h"
#include "d3d12/api/calls.h"
#include "d3d12/interpret/bindings.h"
#include "d3d12/interpret/needed_calls.h"
#include "d3d12/interpret/resource_states.h"
#include "d3d12/plan/dispatch_inputs.h"
#include "d3d12/plan/planner.h"
#include "d3d12/record/live_host.h"

namespace fp::record {
namespace {

// A list with only the dispatch, and the calls that set its state. `calls` are those of the
// submission.
Bytes excerpt(const Action& dispatch, std::span<const ByteView> calls, uint32_t reset) {
  Bindings bindings(dispatch.objects());
  std::set<uint32_t> needed = calls_needed(dispatch, bindings);
  needed.insert({reset, dispatch.number});
  ByteWriter out;
  for (const uint32_t call : needed) out.put_bytes(calls[call]);
  api::encode(out, api::list::Close{});
  return out.copy();
}

}  // namespace

Snapshots::Snapshots(const CaptureSettings& settings, Relay& relay)
    : settings_(settings), relay_(relay) {}

void Snapshots::submit(const ObjectPtr& queue, const std::vector<SubmittedList>& lists,
                       uint64_t submission, bool& submitted) {
  if (!watched_.any_dispatched(lists)) return;
  described_.forget_all();
  LiveObjects live(queue->device, &described_);
  LookUp look_up(live);
  const Queue& facts = *queue->as<Queue>();
  const std::vector<TapedList> tapes = tapes_of(lists);
  Planner planner({.queue_type = facts.desc.Type,
                   .lists = tapes,
                   .settings = settings_,
                   .may_wait = !facts.blocked,
                   .only_splits = true},
                  summarise(tapes, live, &look_up, summed_queries().all_is_taped), live, {});

  std::deque<Site> sites;
  TimedCalls timed;
  std::vector<ByteView> calls;
  uint32_t reset = 0;
  interpret(tapes, planner.objects(), [&](const Action& action) {
    calls.resize(action.number);
    calls.push_back(action.encoded);
    if (action.starts_list) reset = action.number;
    const std::optional<Hash> shader = action.kind == ActionKind::Dispatch
                                           ? watched_.chosen_in(action.state.pipeline.value.plain)
                                           : std::nullopt;
    if (const auto number = shader && action.pipeline() ? shelf_.next_number() : std::nullopt) {
      Site& site = sites.emplace_back(
          steps::Snapshot{*number, presents() + 1, submission, *shader},
          steps::List{lists[action.list].object->id, excerpt(action, calls, reset)},
          planner.split_here());
      if (site.split) timed[action.number] = time_taker(*number);
      std::set<ObjectId> seen;
      for (const Access& access : dispatch_inputs(site.list.calls, planner.objects())) {
        if (seen.insert(access.region.resource).second)
          site.states.push_back(
              {&planner.objects().original(access.region.resource), decayed(*access.resource)});
      }
    }
    planner.add(action);
  });
  Planned planned = planner.finish();
  swap_states(planned.states, live);

  // Some splits are there for the sake of queries, and have no site.
  const auto take_up_to = [&](uint32_t split) {
    for (; !sites.empty() && sites.front().split.value_or(0) <= split; sites.pop_front())
      take(queue, sites.front(), live);
  };
  auto split = planned.plan.splits.begin();
  relay_.play(queue, lists, submitted,
              {.plan = planned.plan,
               .at_split = [&] { take_up_to(split++->after); },
               .timed = std::move(timed)});
  take_up_to(kNoCall);
  ended_ |= shelf_.is_full();
}

std::function<void(uint64_t)> Snapshots::time_taker(uint64_t snapshot) {
  const auto written = std::make_shared<std::promise<void>>();
  times_->latest = written->get_future();
  return [times = times_, written, snapshot](uint64_t nanoseconds) {
    const std::lock_guard lock(times->mutex);
    if (times->journal) times->journal->write(steps::Timed{snapshot, nanoseconds});
  };
}

std::unique_ptr<Capture> Snapshots::end() {
  ended_ = true;
  if (times_->latest.valid())
    std::exchange(times_->latest, {}).wait_for(std::chrono::seconds(settings_.watchdog));
  const std::lock_guard lock(times_->mutex);
  times_->journal = nullptr;
  described_.forget_all();
  return std::move(capture_);
}

void Snapshots::take(const ObjectPtr& queue, Site& site, Objects& live) {
  if (ended_) return;
  // They are as the end of the submission leaves them.
  swap_states(site.states, live);
  try {
    if (!capture_) {
      capture_ = std::make_unique<Capture>(settings_, shelf_.spool_path());
      const std::lock_guard lock(times_->mutex);
      times_->journal = capture_->journal();
    }
    Journal& journal = *capture_->journal();
    uint64_t position = 0;
    journal.with_spool([&](SpoolWriter& spool) { position = spool.position(); });
    const uint64_t bytes =
        capture_->snapshot(queue, site.list, site.mark.frame,
                           site.split ? std::optional(shelf_.room()) : std::nullopt);
    if (const auto dropped = shelf_.add(position, bytes, site.mark)) journal.write(*dropped);
    journal.write(site.mark);
    journal.with_spool([&](SpoolWriter& spool) {
      spool.sync();
      spool.may_drop_before(shelf_.first_position());
    });
    if (const std::string failure = journal.failure(); !failure.empty()) bad_input("{}", failure);
  } catch (const std::exception& error) {
    log_line(text("the snapshots end: {}", error.what()));
    ended_ = true;
  }
  swap_states(site.states, live);
}

}  // namespace fp::record

#include "d3d12/record/snapshots.h"

#include <unistd.h>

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
    : settings_(settings), relay_(relay), watched_(settings) {}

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

  const SnapshotSettings& wanted = settings_.snapshots;
  std::deque<Site> sites;
  std::vector<ByteView> calls;
  uint32_t reset = 0;
  interpret(tapes, planner.objects(), [&](const Action& action) {
    calls.resize(action.number);
    calls.push_back(action.encoded);
    if (action.starts_list) reset = action.number;
    const std::optional<Hash> shader = action.kind == ActionKind::Dispatch
                                           ? watched_.chosen_in(action.state.pipeline.value.plain)
                                           : std::nullopt;
    if (shader && action.pipeline() && (wanted.keep_last || matches_ < wanted.limit)) {
      Site& site = sites.emplace_back(
          steps::Snapshot{++matches_, presents() + 1, submission, *shader},
          steps::List{lists[action.list].object->id, excerpt(action, calls, reset)},
          planner.split_here());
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
  relay_.play(queue, lists, submitted, planned.plan, [&] { take_up_to(split++->after); });
  take_up_to(kNoCall);
  ended_ |= !wanted.keep_last && matches_ == wanted.limit;
}

std::unique_ptr<Capture> Snapshots::end() {
  ended_ = true;
  described_.forget_all();
  return std::move(capture_);
}

void Snapshots::take(const ObjectPtr& queue, Site& site, Objects& live) {
  if (ended_) return;
  // They are as the end of the submission leaves them.
  swap_states(site.states, live);
  try {
    if (!capture_) {
      capture_ = std::make_unique<Capture>(
          settings_, std::filesystem::path(settings_.folder) / text("before-{}.spool", getpid()));
    }
    Journal& journal = *capture_->journal();
    Kept snapshot;
    journal.with_spool([&](SpoolWriter& spool) { snapshot.offset = spool.position(); });
    const SnapshotSettings& wanted = settings_.snapshots;
    const uint64_t room = wanted.run_limit - (wanted.keep_last ? 0 : kept_bytes_);
    snapshot.bytes = capture_->snapshot(queue, site.list, site.mark.frame,
                                        site.split ? std::optional(room) : std::nullopt);
    kept_.push_back(snapshot);
    kept_bytes_ += snapshot.bytes;
    drop_the_oldest(journal, site.mark.number);
    site.mark.kept = kept_.size();
    journal.write(site.mark);
    journal.with_spool([&](SpoolWriter& spool) {
      spool.sync();
      spool.may_drop_before(kept_.front().offset);
    });
    if (const std::string failure = journal.failure(); !failure.empty()) bad_input("{}", failure);
  } catch (const std::exception& error) {
    log_line(text("the snapshots end: {}", error.what()));
    ended_ = true;
  }
  swap_states(site.states, live);
}

void Snapshots::drop_the_oldest(Journal& journal, uint64_t taken) {
  const SnapshotSettings& wanted = settings_.snapshots;
  for (; kept_.size() > wanted.limit || kept_bytes_ > wanted.run_limit; kept_.pop_front()) {
    kept_bytes_ -= kept_.front().bytes;
  }
  if (kept_.size() < std::min<uint64_t>(wanted.limit, taken)) {
    journal.write(steps::Missed{{GapKind::SnapshotLimit, 0, ObjectId::None,
                                 "older snapshots were dropped, to stay within --run-limit"}});
  }
}

}  // namespace fp::record

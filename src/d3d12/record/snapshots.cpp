#include "d3d12/record/snapshots.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "d3d12/api/calls.h"
#include "d3d12/record/guard.h"
#include "d3d12/timeline/bindings.h"
#include "d3d12/timeline/dispatch_inputs.h"
#include "d3d12/timeline/needed_state.h"
#include "d3d12/timeline/resource_states.h"

namespace fp::record {
namespace {

// Follows the calls of a submission, to give any of them a list of its own.
class Excerpts {
 public:
  Excerpts(const std::vector<SubmittedList>& lists, std::span<const DecodedList> decoded)
      : lists_(lists), decoded_(decoded) {}

  // `number` must rise from one call to the next.
  records::List list_for(uint32_t number, const PipelineInfo& pipeline, const RootSignature* root) {
    for (; next_ < number; ++next_) {
      const api::Call& call = decoded_[list_].calls[next_ - first_];
      if (!call.as<api::View>()) state_.see(call, next_ - first_);
      if (next_ + 1 - first_ < decoded_[list_].calls.size()) continue;
      first_ = next_ + 1;
      ++list_;
      state_ = {};
    }
    ByteWriter out;
    const std::vector<uint32_t> needed =
        state_.for_dispatch(root ? reach_of(pipeline, *root) : std::vector<Reach>{},
                            pipeline.shaders[0]->info.indexes_heaps);
    std::set<uint32_t> calls(needed.begin(), needed.end());
    calls.insert(0);  // Reset.
    for (const uint32_t call : calls) out.put_bytes(decoded_[list_].calls[call].bytes);
    out.put_bytes(decoded_[list_].calls[number - first_].bytes);
    api::encode(out, api::list::Close{});
    return {lists_[list_].object->id, out.copy()};
  }

 private:
  const std::vector<SubmittedList>& lists_;
  std::span<const DecodedList> decoded_;
  NeededState state_;
  size_t list_ = 0;
  uint32_t first_ = 0;
  uint32_t next_ = 0;
};

}  // namespace

Snapshots::Snapshots(const CaptureSettings& settings, Relay& relay)
    : settings_(settings), relay_(relay), watched_(settings) {}

void Snapshots::submit(const ObjectPtr& queue, const std::vector<SubmittedList>& lists,
                       uint64_t submission, bool& submitted) {
  if (!watched_.any_dispatched(lists)) return;
  described_.forget_all();
  LiveObjects live(queue->device, &described_);
  api::Arena arena;
  std::vector<DecodedList> decoded;
  decoded.reserve(lists.size());
  for (const SubmittedList& list : lists) {
    decoded.push_back(
        {decode_and_look_up(list.tape->calls.view(), arena, live), list.tape->incomplete});
  }

  Excerpts excerpts(lists, decoded);
  std::deque<Site> sites;
  const SnapshotSettings& wanted = settings_.snapshots;
  const auto add_site = [&](uint32_t number, const Bindings& bindings, bool may_cut) {
    const std::optional<Hash> shader = watched_.chosen_in(bindings.pipeline);
    const PipelineInfo* pipeline = live.pipeline(bindings.pipeline);
    if (!shader || !pipeline || (!wanted.keep_last && matches_ == wanted.limit)) return false;
    Site& site = sites.emplace_back(
        records::Snapshot{++matches_, presents() + 1, submission, *shader},
        excerpts.list_for(number, *pipeline, live.root_signature(bindings.compute.signature)),
        may_cut);
    Accesses reached(live);
    add_dispatch_inputs(decode_and_look_up(site.list.calls, arena, live), reached);
    for (const Access& access : reached.all()) {
      site.states.try_emplace(access.resource, decayed(*access.resource));
    }
    return true;
  };
  const Queue& facts = *queue->as<Queue>();
  std::vector<std::string> markers;
  const Plan plan = plan_submission({facts.desc.Type, decoded, settings_, !facts.blocked, add_site},
                                    live, markers)
                        .plan;

  const auto take_up_to_a_cut = [&] {
    for (bool at_cut = false; !at_cut && !sites.empty(); sites.pop_front()) {
      at_cut = sites.front().may_cut;
      take(queue, sites.front());
    }
  };
  relay_.play(queue, lists, submitted, plan, take_up_to_a_cut);
  take_up_to_a_cut();
  ended_ |= !wanted.keep_last && matches_ == wanted.limit;
}

std::unique_ptr<Capture> Snapshots::end() {
  ended_ = true;
  described_.forget_all();
  return std::move(capture_);
}

void Snapshots::take(const ObjectPtr& queue, Site& site) {
  if (ended_) return;
  // The planner has left the states as they are at the end of the submission.
  const auto swap_states = [&] {
    for (auto& [resource, state] : site.states) std::swap(resource->state, state);
  };
  swap_states();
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
                                        site.may_cut ? std::optional(room) : std::nullopt);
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
  swap_states();
}

void Snapshots::drop_the_oldest(Journal& journal, uint64_t taken) {
  const SnapshotSettings& wanted = settings_.snapshots;
  for (; kept_.size() > wanted.limit || kept_bytes_ > wanted.run_limit; kept_.pop_front()) {
    kept_bytes_ -= kept_.front().bytes;
  }
  if (kept_.size() < std::min<uint64_t>(wanted.limit, taken)) {
    journal.write(records::Missed{{GapKind::SnapshotLimit, 0, ObjectId::None,
                                   "older snapshots were dropped, to stay within --run-limit"}});
  }
}

}  // namespace fp::record

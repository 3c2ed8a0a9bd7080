#include "d3d12/record/captured_submission.h"

#include <algorithm>

#include "d3d12/plan/capture_limit.h"
#include "d3d12/record/queue_markers.h"

namespace fp::record {
namespace {

// A list that gets no copy and no split need not be recorded again.
bool inserts_between(const Plan& plan, uint32_t first, uint32_t last) {
  const auto within = [&](const auto& sorted, auto after) {
    return std::ranges::subrange(std::ranges::lower_bound(sorted, first, {}, after),
                                 std::ranges::lower_bound(sorted, last, {}, after));
  };
  return !std::ranges::all_of(within(plan.copies, &Copy::after), &Copy::is_mapped) ||
         !within(plan.splits, &Split::after).empty();
}

}  // namespace

CapturedSubmission::CapturedSubmission(Capture& capture, const ObjectPtr& queue,
                                       const std::vector<SubmittedList>& lists, bool were_held,
                                       bool& submitted)
    : capture_(capture),
      queue_(queue),
      lists_(lists),
      were_held_(were_held),
      debug_layer_(queue->device->real_as<ID3D12Device>()),
      work_(capture.work_on(queue->device)),
      live_(queue->device, &capture.described_),
      record_{queue->id},
      host_(*capture.journal_, work_, queue, live_) {
  host_.submitted = &submitted;
  host_.debug_layer = &debug_layer_;
  live_.find(queue->id);
  for (const SubmittedList& list : lists) {
    record_.lists.push_back({list.object->id, list.tape->calls.copy()});
    capture.spend(list.tape->calls.size());
  }
}

void CapturedSubmission::run() {
  const Queue& queue = *queue_->as<Queue>();
  const std::vector<TapedList> tapes = tapes_of(lists_);
  LookUp look_up(live_);
  Summary summary = summarise(tapes, live_, &look_up, summed_queries().all_is_taped);
  last_calls_ = summary.last_calls;
  Planner planner({.queue_type = queue.desc.Type,
                   .lists = tapes,
                   .settings = capture_.settings_,
                   .may_wait = !queue.blocked,
                   .follows_inputs = true,
                   .shares_outputs = true,
                   // It runs calls before their step is written, which breadcrumbs must name.
                   .sifts = !capture_.trail_,
                   .room = capture_.room_,
                   .ended_queries = std::move(capture_.ended_queries_)},
                  std::move(summary), live_, open_marker_names(queue));
  try {
    interpret(tapes, planner.objects(), [&](const Action& action) {
      while (std::optional<Planner::Needs> needs = planner.add(action))
        meet(std::move(*needs), planner);
    });
    Planned last = planner.finish();
    add(last);
    if (!record_.plan.sifted.empty()) play_to_the_last_split();
    swap_states(last.states, live_);
    capture_.ended_queries_ = std::move(last.ended_queries);
    capture_.write_changes();
    if (auto changed = live_.take_descriptors(); !changed.slots.empty()) capture_.write(changed);
    place_ = write_record();
    if (!playing_) start(true);
    playing_->play_to_the_end();
  } catch (const std::exception&) {
    if (playing_) playing_->play_the_rest_bare();
    throw;
  }
  capture_.write_messages(debug_layer_);
  host_.finish_builds();
  for (const ObjectId id : scribbled_) capture_.initial_.forget(id);
  capture_.finish_step(work_);
}

void CapturedSubmission::meet(Planner::Needs needs, Planner& planner) {
  if (needs.part) {
    add(*needs.part);
    play_to_the_last_split();
  }
  for (Copy& copy : needs.records) {
    auto bytes = host_.read_now(copy.region);
    if (bytes) copy.id = ++capture_.last_contents_;
    if (bytes) capture_.journal_->write_data(copy, *bytes);
    planner.give(copy, std::move(bytes));
  }
}

void CapturedSubmission::play_to_the_last_split() {
  if (!playing_) start(false);
  playing_->play_to_the_last_split();
}

PlaceInCapture CapturedSubmission::write_record() {
  if (record_.plan.sifted.empty()) return capture_.write_work(record_);
  for (const SiftFinding& each : playing_->findings()) {
    if (!each.changed.empty()) capture_.spend(cost_in_capture(each.checkpoint()));
  }
  return capture_.write_work(steps::Submission{record_.queue, record_.lists,
                                               with_findings(record_.plan, playing_->findings())});
}

void CapturedSubmission::add(Planned& part) {
  for (const StructureUse& each : part.structures) {
    if (each.use.writes) {
      capture_.structures_.made(live_, each.address);
    } else if (const auto why = capture_.structures_.bring(*queue_->device, live_, each.address)) {
      leave_out(each, *why, part.plan);
    }
  }
  capture_.save_contents(queue_, live_, part.uses, saved_);
  scribbled_.merge(part.scribbled);
  capture_.number(part.plan);
  record_.plan.append(std::move(part.plan));
}

void CapturedSubmission::start(bool planned_whole) {
  if (capture_.trail_) host_.leave_trail(*capture_.trail_, lists_, std::move(place_));
  host_.keep_builds(lists_);
  played_ = played_lists(lists_);
  // The debug layer speaks of a call as it is recorded.
  const bool may_pass =
      planned_whole && !were_held_ && !capture_.trail_ && !debug_layer_.is_heard();
  uint32_t first = 0;
  for (size_t i = 0; i < lists_.size() && may_pass; first = last_calls_[i++] + 1) {
    const Tape& tape = *lists_[i].tape;
    const bool may_get_sums = !tape.query_calls.empty() && !record_.plan.splits.empty();
    if (!must_be_played(tape) && !may_get_sums &&
        !inserts_between(record_.plan, first, last_calls_[i]))
      played_[i].as_is = lists_[i].real;
  }
  playing_ = work_.player().start(queue_->as<Queue>()->desc.Type, played_, record_.plan, host_);
}

}  // namespace fp::record

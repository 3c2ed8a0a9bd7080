#include "d3d12/record/captured_submission.h"

#include <algorithm>

#include "base/thread_pool.h"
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
      work_(capture.tools_on(queue->device)),
      live_(queue->device, &capture.described_, &capture.initial_),
      host_(*capture.journal_, work_, queue, live_) {
  host_.submitted = &submitted;
  host_.debug_layer = &debug_layer_;
  live_.find(queue->id);
  for (const SubmittedList& list : lists) capture.spend(list.tape->calls.size());
}

// Looks up all that the lists name, and gives them their skims.
void CapturedSubmission::skim(std::vector<TapedList>& tapes) {
  Object& device = *queue_->device;
  std::vector<const Tape*> unskimmed;
  for (const SubmittedList& list : lists_) {
    if (!is_skimmed(*list.tape)) unskimmed.push_back(list.tape.get());
  }
  lasting_threads().for_each(unskimmed.size(), [&](size_t i) { skim_of(device, *unskimmed[i]); });
  host_.all_is_alive = true;
  for (size_t i = 0; i < lists_.size(); ++i) {
    const TapeSkim& found = skim_of(device, *lists_[i].tape);
    host_.all_is_alive &= live_.look_up(found);
    // Any draw's shader may be the one that a filter chooses.
    if (capture_.settings_.filter.shaders.empty()) tapes[i].skim = &found.skim;
  }
}

CapturedSubmission::Progress CapturedSubmission::run() {
  const Queue& queue = *queue_->as<Queue>();
  std::vector<TapedList> tapes = tapes_of(lists_);
  skim(tapes);
  summary_ = summarise(tapes, live_, nullptr, summed_queries().all_is_taped);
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
                  summary_, live_, open_marker_names(queue));
  try {
    interpret(tapes, planner.objects(), [&](const Action& action) {
      while (std::optional<Planner::Needs> needs = planner.add(action))
        meet(std::move(*needs), planner);
    });
    Planned last = planner.finish();
    if (may_go_behind(last.plan)) saved_.fetches.emplace();
    if (!saved_.fetches) capture_.catch_up();
    add(last);
    if (!plan_.sifted.empty()) play_to_the_last_split();
    swap_states(last.states, live_);
    capture_.ended_queries_ = std::move(last.ended_queries);
    capture_.write_changes();
    live_.write_descriptors(*capture_.journal_);
    place_ = write_record();
    if (!saved_.fetches) play_to_the_end();
  } catch (const std::exception&) {
    if (playing_) playing_->play_the_rest_bare();
    throw;
  }
  capture_.write_messages(debug_layer_);
  host_.finish_builds();
  for (const ObjectId id : scribbled_) capture_.initial_.forget(id);
  if (saved_.fetches) return Progress::Planned;
  capture_.finish_step(work_);
  return Progress::Submitted;
}

// The program may reset its lists once it has submitted them, so all are then recorded again.
bool CapturedSubmission::may_go_behind(const Plan& plan) {
  constexpr uint32_t kLeastCalls = 500;
  const auto is_plain = [](const SubmittedList& list) {
    return list.tape->is_plain() && !list.tape->edits;
  };
  return summary_.last_calls.back() >= kLeastCalls && !playing_ && plan.splits.empty() &&
         std::ranges::all_of(lists_, is_plain) && host_.only_translates() && !capture_.trail_ &&
         !debug_layer_.exists() && !capture_.settings_.whole_run && !queue_->as<Queue>()->blocked;
}

void CapturedSubmission::keep_spare_lists() {
  work_.lend_spares(queue_, lists_);
  played_ = played_lists(lists_);
  live_.stop_describing();
}

void CapturedSubmission::submit_behind() {
  bool submitted = false;
  host_.submitted = &submitted;
  try {
    for (const Capture::Fetch& each : saved_.fetches.value())
      capture_.fetch_now(work_, live_, each);
    work_.player().play_side_by_side(type_of(queue_), played_, summary_, plan_, host_);
  } catch (const std::exception&) {
    work_.forget_spares();
    if (!submitted) host_.play(played_, {});
    throw;
  }
}

void CapturedSubmission::meet(Planner::Needs needs, Planner& planner) {
  capture_.catch_up();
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
  if (!playing_) choose_lists(false);
  start().play_to_the_last_split();
}

void CapturedSubmission::play_to_the_end() {
  if (!playing_) choose_lists(true);
  if (playing_ || !plan_.splits.empty() || !host_.only_translates())
    return start().play_to_the_end();
  work_.player().play_side_by_side(type_of(queue_), played_, summary_, plan_, host_);
}

Playing& CapturedSubmission::start() {
  if (!playing_) playing_ = work_.player().start(type_of(queue_), played_, plan_, host_);
  return *playing_;
}

PlaceInCapture CapturedSubmission::write_record() {
  Plan plan = plan_.sifted.empty() ? plan_ : with_findings(plan_, playing_->findings());
  for (size_t i = 0; !plan_.sifted.empty() && i < playing_->findings().size(); ++i) {
    const SiftFinding& each = playing_->findings()[i];
    if (!each.changed.empty()) capture_.spend(cost_in_capture(each.checkpoint()));
  }
  std::vector<std::pair<ObjectId, std::shared_ptr<const Tape>>> tapes;
  tapes.reserve(lists_.size());
  for (const SubmittedList& list : lists_) tapes.emplace_back(list.object->id, list.tape);
  return capture_.write_work_later(
      [queue = queue_->id, tapes = std::move(tapes), plan = std::move(plan)] {
        steps::Submission step{.queue = queue, .plan = plan};
        for (const auto& [id, tape] : tapes) step.lists.push_back({id, tape->calls.copy()});
        return step;
      });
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
  plan_.append(std::move(part.plan));
}

void CapturedSubmission::choose_lists(bool planned_whole) {
  if (capture_.trail_) host_.leave_trail(*capture_.trail_, lists_, std::move(place_));
  host_.keep_builds(lists_);
  host_.keep_edits(lists_);
  played_ = played_lists(lists_);
  // The debug layer speaks of a call as it is recorded.
  const bool may_pass =
      planned_whole && !were_held_ && !capture_.trail_ && !debug_layer_.is_heard();
  uint32_t first = 0;
  for (size_t i = 0; i < lists_.size() && may_pass; first = summary_.last_calls[i++] + 1) {
    const Tape& tape = *lists_[i].tape;
    const bool may_get_sums = !tape.query_calls.empty() && !plan_.splits.empty();
    if (!must_be_played(tape) && !may_get_sums &&
        !inserts_between(plan_, first, summary_.last_calls[i]))
      played_[i].as_is = lists_[i].real;
  }
}

}  // namespace fp::record

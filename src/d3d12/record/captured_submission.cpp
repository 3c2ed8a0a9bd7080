#include "d3d12/record/captured_submission.h"

#include <algorithm>

#include "d3d12/record/queue_markers.h"

namespace fp::record {
namespace {

// A list that gets no copy and no cut need not be recorded again.
bool inserts_between(const Plan& plan, uint32_t first, uint32_t last) {
  const auto within = [&](const auto& sorted, auto after) {
    return std::ranges::subrange(std::ranges::lower_bound(sorted, first, {}, after),
                                 std::ranges::lower_bound(sorted, last, {}, after));
  };
  return !std::ranges::all_of(within(plan.copies, &Copy::after), &Copy::is_mapped) ||
         !within(plan.cuts, &Cut::after).empty();
}

}  // namespace

CapturedSubmission::CapturedSubmission(Capture& capture, const ObjectPtr& queue,
                                       const std::vector<SubmittedList>& lists, bool were_held,
                                       bool& submitted)
    : capture_(capture),
      queue_(queue),
      lists_(lists),
      were_held_(were_held),
      work_(capture.work_on(queue->device)),
      live_(queue->device, &capture.described_),
      record_{queue->id},
      host_(*capture.journal_, work_, queue, live_) {
  host_.submitted = &submitted;
  live_.find(queue->id);
  for (const SubmittedList& list : lists) {
    decoded_.push_back(
        {decode_and_look_up(list.tape->calls.view(), arena_, live_), list.tape->incomplete});
    record_.lists.push_back({list.object->id, list.tape->calls.copy()});
  }
}

void CapturedSubmission::run() {
  const Queue& queue = *queue_->as<Queue>();
  std::vector<std::string> markers = open_marker_names(queue);
  try {
    add(plan_submission({.queue_type = queue.desc.Type,
                         .lists = decoded_,
                         .settings = capture_.settings_,
                         .may_wait = !queue.blocked,
                         .gpu = this,
                         .ended_queries = &capture_.ended_queries_},
                        live_, markers));
    capture_.write_changes();
    if (auto changed = live_.take_descriptors(); !changed.slots.empty())
      capture_.journal_->write(changed);
    place_ = capture_.write_work(record_);
    if (!playing_) start(true);
    playing_->play_to_the_end();
  } catch (const std::exception&) {
    if (playing_) playing_->play_the_rest_bare();
    throw;
  }
  host_.finish_builds();
  for (const ObjectId id : scribbled_) capture_.initial_.forget(id);
  capture_.finish_step(work_);
}

void CapturedSubmission::run(Planned part) {
  add(std::move(part));
  if (!playing_) start(false);
  playing_->play_to_the_last_cut();
}

void CapturedSubmission::add(Planned part) {
  capture_.save_contents(queue_, live_, part.uses, saved_);
  scribbled_.merge(part.scribbled);
  capture_.number(part.plan);
  record_.plan.append(std::move(part.plan));
}

void CapturedSubmission::start(bool planned_whole) {
  if (capture_.trail_) host_.leave_trail(*capture_.trail_, lists_, std::move(place_));
  host_.keep_builds(lists_);
  played_ = played_lists(lists_);
  const bool may_pass = planned_whole && !were_held_ && !capture_.trail_;
  uint32_t first = 0;
  for (size_t i = 0; i < lists_.size() && may_pass; first += decoded_[i++].calls.size()) {
    const uint32_t close = first + decoded_[i].calls.size() - 1;
    if (!lists_[i].tape->builds && !inserts_between(record_.plan, first, close))
      played_[i].as_is = lists_[i].real;
  }
  playing_ = work_.player().start(queue_->as<Queue>()->desc.Type, played_, record_.plan, host_);
}

std::expected<Bytes, std::string> CapturedSubmission::read(Copy& records) {
  auto bytes = host_.read_now(records.region);
  if (!bytes) return bytes;
  records.id = ++capture_.last_contents_;
  capture_.journal_->write_data(records, *bytes);
  return bytes;
}

std::optional<std::string> CapturedSubmission::bring_structure(uint64_t address) {
  return capture_.structures_.bring(*queue_->device, live_, address);
}

void CapturedSubmission::makes_structure(uint64_t address) {
  capture_.structures_.made(live_, address);
}

}  // namespace fp::record

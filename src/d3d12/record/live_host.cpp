#include "d3d12/record/live_host.h"

#include "base/error.h"
#include "capture/guard.h"
#include "d3d12/plan/copies.h"
#include "d3d12/record/profiler.h"

namespace fp::record {

std::vector<PlayedList> played_lists(const std::vector<SubmittedList>& lists) {
  std::vector<PlayedList> played;
  played.reserve(lists.size());
  for (const SubmittedList& list : lists) {
    played.push_back({.calls = list.tape->calls.view(),
                      .as_is = list.tape->incomplete ? list.real : nullptr,
                      .original = list.spare ? nullptr : list.real,
                      .spare = list.spare});
  }
  return played;
}

std::vector<TapedList> tapes_of(const std::vector<SubmittedList>& lists) {
  std::vector<TapedList> tapes;
  tapes.reserve(lists.size());
  for (const SubmittedList& list : lists)
    tapes.push_back({list.tape->calls.view(), list.tape->incomplete});
  return tapes;
}

LiveHost::~LiveHost() {
  if (trail_) trail_->ends_at(*marks_, fence_, value_);
}

void LiveHost::leave_trail(Trail& trail, const std::vector<SubmittedList>& lists,
                           PlaceInCapture place) {
  marks_ = std::make_shared<Breadcrumbs>(work_.gpu(), type());
  trail.add({.queue = queue_, .place = std::move(place), .lists = lists, .marks = marks_});
  trail_ = &trail;
}

void LiveHost::play(std::span<const PlayedList> lists, const Plan& plan) {
  const std::unique_ptr<Playing> playing = work_.player().start(type(), lists, plan, *this);
  try {
    playing->play_to_the_end();
  } catch (const std::exception&) {
    if (!lists.empty()) playing->play_the_rest_bare();
    throw;
  }
  finish_builds();
}

void LiveHost::keep_builds(const std::vector<SubmittedList>& lists) {
  if (std::ranges::any_of(lists, [](const SubmittedList& list) { return list.tape->builds; }))
    builds_.emplace(*queue_->device, live_, type(), std::bind_front(&LiveHost::keep, this));
}

void LiveHost::keep_edits(const std::vector<SubmittedList>& lists) {
  for (const SubmittedList& list : lists) {
    if (!list.tape->edits) continue;
    edits_.push_back(list.tape->edits);
    std::ranges::copy(list.tape->edits->when_run, std::back_inserter(when_done_));
  }
}

void LiveHost::finish_builds() {
  if (!builds_) return;
  builds_->finish([&](uint64_t address, uint64_t size) {
    Accesses found(live_);
    found.add_address(address, size, {});
    return found.all().empty() ? std::unexpected("they lie in no buffer")
                               : read_now(found.all()[0].region);
  });
  builds_.reset();
}

std::vector<Copy> LiveHost::sees(const Action& action, bool as_is) {
  return builds_ ? builds_->see(action, as_is) : std::vector<Copy>{};
}

std::shared_future<KeptBytes> LiveHost::keep(Copy& copy) {
  copy.kind = CopyKind::Kept;
  copy.id = promises_.size();
  return promises_.emplace_back().get_future();
}

std::expected<Bytes, std::string> LiveHost::read_now(const Region& region) {
  TrackedResource buffer = *live_.resource(region.resource);
  if (buffer.info.memory.Type == D3D12_HEAP_TYPE_UPLOAD)
    return read_mapped(live_.find(region.resource)->real_as<ID3D12Resource>(), region.first,
                       region.count);
  if (queue_->as<Queue>()->blocked) return std::unexpected("its queue waits for work to come");
  buffer.state = decayed(buffer);
  auto copy = copy_of_input(buffer, region, type());
  if (!copy) return std::unexpected(copy.error().reason);
  LiveHost reader(journal_, work_, queue_, live_);
  const std::shared_future<KeptBytes> bytes = reader.keep(*copy);
  reader.play({}, {.copies = {*copy}});
  journal_.drain();
  const KeptBytes found = arrived(bytes, std::chrono::seconds(0));
  if (!found) return std::unexpected("the GPU did not finish");
  return *found;
}

void* LiveHost::object(ObjectId id) {
  const std::lock_guard lock(finding_);
  const Object* found = live_.find(id);
  return found ? found->real : nullptr;
}

void LiveHost::read_failed(const Copy& copy, const std::string& why) {
  if (copy.kind != CopyKind::Kept) journal_.write_failure(copy, why);
}

void LiveHost::before(ID3D12GraphicsCommandList* list, const Action& action) {
  if (timed.contains(action.number)) {
    stopwatch_ = guarded([&] {
      return std::make_shared<Stopwatch>(work_.gpu(), queue_->real_as<ID3D12CommandQueue>(), list);
    });
  }
  if (profile) profile->before(list, action);
  if (debug_layer) debug_layer->comes_to(action.number);
}

void LiveHost::after(ID3D12GraphicsCommandList* list, const Action& action) {
  if (debug_layer) debug_layer->comes_to(std::nullopt);
  if (profile) profile->after(list);
  if (auto stopwatch = std::exchange(stopwatch_, nullptr)) {
    stopwatch->stop(list);
    when_done_.emplace_back([stopwatch, tell = std::move(timed.extract(action.number).mapped())] {
      if (const auto nanoseconds = stopwatch->nanoseconds()) tell(*nanoseconds);
    });
  }
  if (marks_) marks_->mark(list, action);
}

void LiveHost::make_room(uint64_t bytes) {
  if (fence_ && at_split) at_split();
  if (bytes == 0) return;
  StagingPool& pool = work_.player().readback();
  journal_.wait_until(
      [&] { return pool.in_use() + bytes <= std::min(work_.budget(), most_in_flight); });
}

void LiveHost::submit(Batch batch) {
  batch.kept.push_back(live_.holds());
  batch.kept.push_back(marks_);
  batch.kept.insert(batch.kept.end(), edits_.begin(), edits_.end());
  // After a fault the program's own lists run, which leave nothing for these to read.
  if (batch.bare && (profile || !edits_.empty())) when_done_.clear();
  if (profile) when_done_.push_back(profile->finish(batch));
  const bool reads_mapped = std::ranges::any_of(
      batch.reads, [](const Batch::Read& each) { return each.copy.is_mapped(); });
  if (debug_layer) debug_layer->comes_to(kNoCall);
  InFlight work = work_.submit(queue_, std::move(batch));
  if (debug_layer) debug_layer->comes_to(std::nullopt);
  if (submitted) *submitted = true;
  fence_ = work.fence;
  value_ = work.value;
  work.promises = std::exchange(promises_, {});
  work.when_done = std::exchange(when_done_, {});
  journal_.collect(std::move(work));
  // The program may write there as soon as it learns that the work is done.
  if (reads_mapped) journal_.drain_reads();
}

void LiveHost::wait_for_batches() {
  if (!wait_for_fence(fence_.get(), value_, kPatience)) runtime_failed("{}", kOutOfPatience);
}

D3D12_COMMAND_LIST_TYPE LiveHost::type() const {
  return queue_ ? queue_->as<Queue>()->desc.Type : D3D12_COMMAND_LIST_TYPE_DIRECT;
}

}  // namespace fp::record

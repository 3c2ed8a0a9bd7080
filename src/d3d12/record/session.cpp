#include "d3d12/record/session.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "d3d12/api/calls.h"
#include "d3d12/record/live_host.h"
#include "d3d12/record/stall_spool.h"

namespace fp::record {
namespace {

using namespace std::chrono_literals;
using Kind = QueueWork::Kind;

constexpr auto kLongestHold = 10s;

void add_effects(const ObjectPtr& queue, const QueueWork& work, Backlog::Part part) {
  std::vector<ByteView> effects;
  for (const SubmittedList& list : work.lists) {
    if (is_taped(list)) effects.push_back(list.tape->effects.view());
  }
  if (!work.call.empty()) effects.emplace_back(work.call);
  backlog().add(*queue, part, effects);
}

Bytes encoded(const QueueWork& work) {
  if (!work.fence) return work.call;
  if (work.kind == Kind::Wait) return encoded_wait(*work.fence, work.value);
  ByteWriter out;
  api::encode(out, api::queue::Signal{api::pointer_for<ID3D12Fence>(work.fence->id), work.value});
  return out.copy();
}

}  // namespace

Session& session() {
  // Never destroyed: its threads are gone by the time that the process ends.
  static auto* const only = new Session;
  return *only;
}

void Session::start(const CaptureSettings& settings) {
  settings_ = settings;
  if (settings.breadcrumbs) trail = std::make_unique<Trail>(settings_);
  if (trail || !settings.snapshots.shaders.empty()) relay_.emplace(trail.get());
  if (!settings.snapshots.shaders.empty()) snapshots_.emplace(settings_, *relay_);
  if (!settings.rules.empty() || !settings.profile.empty())
    messages_ = live::MessageWriter::for_program(settings.folder);
  if (!settings.rules.empty()) editor_ = std::make_unique<LiveEditor>(settings.rules, *messages_);
  if (!settings.profile.empty()) profiler_ = std::make_unique<Profiler>(*messages_);
  if (settings.whole_run || settings.frame == 1) begin(settings.whole_run ? 0 : settings.frames);
}

HRESULT Session::add(const ObjectPtr& queue, QueueWork work) {
  // The program may reset a list once it has submitted it, so only a tape can be held.
  submissions_ += work.kind == Kind::Execute;
  work.number = submissions_;
  const bool must_pass = !std::ranges::all_of(work.lists, is_playable);
  summed_queries().all_is_taped &= !must_pass;
  if (editor_) apply_rules(queue, work);
  const HRESULT result = queues_.add(queue, std::move(work), plans());
  if (must_pass) release(queue);
  return result;
}

void Session::apply_rules(const ObjectPtr& queue, QueueWork& work) {
  try {
    if (work.kind == Kind::Other) editor_->queue_call(queue->id, work.call);
    if (work.kind == Kind::Execute)
      editor_->edit(queue, work.lists, {.frame = presents + 1, .is_captured = plans()});
  } catch (const std::exception& error) {
    report_fault(error);
  }
}

void Session::report_fault(const std::exception& error) {
  if (!messages_) return log_line(error.what());
  messages_->report_fault(error.what(), editor_ != nullptr);
}

void Session::release(const ObjectPtr& queue) {
  if (!capture_ && !snapshots_) return;
  queues_.advance();
  queues_.release(queue);
}

void Session::before_present(const ObjectPtr& queue, ObjectId back_buffer) {
  release(queue);
  capturing([&](Capture& capture) { capture.present(queue, back_buffer); });
}

void Session::after_present() {
  if (trail) trail->look();
  const uint64_t next_frame = ++presents + 1;
  if (capture_ && frames_left_ > 0 && --frames_left_ == 0) end();
  if (!capture_ && (std::exchange(triggered_, false) || next_frame == settings_.frame)) {
    begin(settings_.frames);
  }
}

bool Session::begin(uint32_t frames) {
  if (capture_ || snapshots_) return false;
  queues_.advance();
  backlog().wait_for_runtime();
  backlog().catch_up();
  const std::filesystem::path spool =
      std::filesystem::path(settings_.folder) / text("capture-{}-{}.spool", getpid(), ++captures_);
  log_line(text("capture {} starts at frame {}", captures_, presents + 1));
  capture_ = guarded([&] { return std::make_unique<Capture>(settings_, spool, trail.get()); });
  if (!capture_) {
    // Otherwise --quit would wait for a capture that never comes.
    if (settings_.quit) quit_program();
    return false;
  }
  capture_->start_frames(presents + 1);
  frames_left_ = frames;
  return true;
}

bool Session::end() {
  if (!capture_) return false;
  queues_.advance();
  ending_ = true;
  for (const ObjectPtr& queue : queues_.holding()) queues_.release(queue);
  ending_ = false;
  capture_->catch_up();
  if (const std::string late = capture_->failure(); fault_.empty() && !late.empty()) {
    log_line("the capture failed: " + late);
    capture_->gap(GapKind::Fault, late);
  }
  fault_.clear();
  finish(std::move(capture_));
  log_line(text("capture {} ends", captures_));
  return true;
}

void Session::finish(std::unique_ptr<Capture> capture) {
  if (!capture) return;
  // Giving the GPU's memory back takes long, and the spool need not wait for that.
  capture->catch_up();
  capture->journal()->close();
  capture->stop();
  finishing_.push_back(std::move(capture));
}

bool Session::takes_snapshots() const {
  return snapshots_ && !snapshots_->ended() && presents + 1 >= settings_.frame;
}

void Session::drain() {
  if (relay_) relay_->drain();
  if (capture_) capture_->journal()->drain();
}

void Session::forget_device(ObjectId device) {
  if (relay_) relay_->forget_device(device);
  if (trail) trail->forget_device(device);
  if (capture_) capture_->forget_device(device);
  if (editor_) editor_->forget_objects();
  if (profiler_) profiler_->forget_device(device);
}

void Session::tidy() {
  if (capture_) {
    if (fault_.empty()) fault_ = capture_->failure();
    if (!fault_.empty()) {
      log_line("the capture failed: " + fault_);
      capture_->gap(GapKind::Fault, fault_);
      end();
    } else if (capture_->is_full()) {
      capture_->gap(GapKind::CaptureLimit, "the capture ends here, since it has reached its limit");
      end();
    }
  }
  const bool frames_over =
      settings_.frame != 0 && presents + 1 >= settings_.frame + settings_.frames;
  if (snapshots_ && (snapshots_->ended() || frames_over)) {
    // With nothing to write, --quit still ends the program.
    std::unique_ptr<Capture> taken = snapshots_->end();
    if (!taken && finishing_.empty() && settings_.quit) quit_program();
    finish(std::move(taken));
  }
  std::erase_if(finishing_, [&](const auto& capture) {
    if (!capture->journal()->close()) return false;
    if (settings_.quit) quit_program();
    return capture->journal()->idle();
  });
  if (!watching_ &&
      (!finishing_.empty() || ((capture_ || snapshots_) && !queues_.holding().empty()))) {
    std::thread([this] { watch(); }).detach();
    watching_ = true;
  }
  captures = capture_ != nullptr;
  const bool sees_all = capture_ || snapshots_ || trail || messages_ || queues_.has_waiting() ||
                        !summed_queries().sums.empty();
  if (std::exchange(sees_all_, sees_all) != sees_all)
    sees_all ? backlog().close() : backlog().open();
}

// Another process or API can meet a wait without a call that we see.
void Session::watch() {
  const auto longest_hold = std::min(kLongestHold, std::chrono::seconds(settings_.watchdog));
  for (bool needed = true; needed;) {
    std::this_thread::sleep_for(2ms);
    needed = with_session([&](Session&) {
      queues_.advance();
      for (const ObjectPtr& queue :
           queues_.holding(std::chrono::steady_clock::now() - longest_hold)) {
        queues_.release(queue);
      }
      return watching_ = !finishing_.empty() || !queues_.holding().empty();
    });
  }
}

void Session::capturing(const std::function<void(Capture&)>& step) {
  try {
    if (source()) step(*capture_);
  } catch (const std::exception& error) {
    fault_ = error.what();
  }
}

bool Session::prepare_to_hold(const ObjectPtr& queue, QueueWork& work) {
  if (work.kind != Kind::Execute) return true;
  try {
    DeviceWork& device =
        capture_ ? capture_->work_on(queue->device) : relay_.value().work_on(queue->device);
    device.set_aside_for(queue, work.lists);
    return true;
  } catch (const std::exception& error) {
    log_line(text("a submission could not be held until its wait is met: {}", error.what()));
    if (capture_) fault_ = error.what();
    return false;
  }
}

HRESULT Session::run(const ObjectPtr& queue, const QueueWork& work, bool was_held) {
  PlaceInCapture place;
  if (work.kind == Kind::Execute) {
    execute(queue, work, was_held);
    return S_OK;
  }
  if (capture_)
    capturing([&](Capture& capture) { place = capture.queue_call(queue, encoded(work)); });
  if (work.kind == Kind::Other) follow(queue, work, Backlog::Part::QueueCall);
  return pass(queue, work, std::move(place));
}

HRESULT Session::run_early(const ObjectPtr& queue, const QueueWork& work) {
  wait_for_capture();
  bool submitted = false;
  const auto needs_player = [](const SubmittedList& list) { return must_be_played(*list.tape); };
  const auto timer = profiler_ && !capture_ && work.kind == Kind::Execute
                         ? profiler_->timer_for(queue, work.lists, presents + 1)
                         : nullptr;
  if (work.kind == Kind::Execute && std::ranges::all_of(work.lists, is_taped) &&
      (trail || timer || std::ranges::any_of(work.lists, needs_player))) {
    try {
      if (!relay_) relay_.emplace(nullptr);
      relay_->play(queue, work.lists, submitted,
                   {.profile = timer.get(), .only_if_needed = !trail && !timer});
    } catch (const std::exception& error) {
      guarded([&] { report_fault(error); });
    }
  }
  return submitted ? S_OK : pass(queue, work, {});
}

HRESULT Session::pass(const ObjectPtr& queue, const QueueWork& work, PlaceInCapture place) {
  wait_for_capture();
  if (trail && work.kind == Kind::Wait) {
    trail->add(
        {.queue = queue, .place = std::move(place), .awaited = work.fence, .value = work.value});
  }
  auto* real = queue->real_as<ID3D12CommandQueue>();
  if (work.kind == Kind::Signal)
    return real->Signal(work.fence->real_as<ID3D12Fence>(), work.value);
  if (work.kind == Kind::Wait && !work.spent)
    return real->Wait(work.fence->real_as<ID3D12Fence>(), work.value);
  if (work.kind == Kind::Execute) {
    std::vector<ID3D12CommandList*> lists(work.lists.size());
    std::ranges::transform(work.lists, lists.begin(), &SubmittedList::real);
    real->ExecuteCommandLists(lists.size(), lists.data());
  }
  return S_OK;
}

void Session::start_wait(const ObjectPtr& queue, const QueueWork& wait) {
  wait_for_capture();
  queue->real_as<ID3D12CommandQueue>()->Wait(wait.fence->real_as<ID3D12Fence>(), wait.value);
}

void Session::catch_up(const ObjectPtr& queue, const QueueWork& work) {
  if (work.kind == Kind::Execute) note_uncaptured(queue, work);
  if (work.kind != Kind::Other) return;
  if (capture_) capture_->missed_markers(queue->id);
  follow(queue, work, Backlog::Part::QueueCall);
}

void Session::follow(const ObjectPtr& queue, const QueueWork& work, Backlog::Part part) {
  guarded([&] {
    add_effects(queue, work, part);
    if (capture_ || snapshots_) backlog().catch_up();
  });
}

void Session::note_uncaptured(const ObjectPtr& queue, const QueueWork& work) {
  follow(queue, work, Backlog::Part::List);
  if (capture_) capturing([&](Capture& capture) { capture.missed_work(queue); });
}

void Session::execute(const ObjectPtr& queue, const QueueWork& work, bool was_held) {
  bool submitted = false;
  if (capture_) {
    capturing([&](Capture& capture) {
      if (!std::ranges::all_of(work.lists, is_taped)) {
        return capture.gap(GapKind::ForeignList,
                           "a submission held a list that was not recorded, or not closed");
      }
      if (queue->as<Queue>()->blocked) {
        capture.gap(GapKind::UnmetWait,
                    "a submission was passed on before its wait was met, so it may have read "
                    "something that was written later");
      }
      capture.submit(queue, work.lists, was_held, submitted);
    });
    // After a fault, the states may not have been followed.
    if (submitted && fault_.empty()) return follow(queue, work, Backlog::Part::MarkersOfList);
    if (!submitted && was_held && std::ranges::all_of(work.lists, is_playable)) {
      guarded([&] { capture_->pass_on(queue, work.lists); });
      submitted = true;
    }
  } else if (snapshots_ && std::ranges::all_of(work.lists, is_taped)) {
    const bool is_whole = takes_snapshots() && guarded([&] {
                            snapshots_->submit(queue, work.lists, work.number, submitted);
                            return true;
                          });
    if (submitted && is_whole) return follow(queue, work, Backlog::Part::MarkersOfList);
    if (!submitted && was_held) guarded([&] { relay_->play(queue, work.lists, submitted); });
  }
  if (!submitted) run_early(queue, work);
  note_uncaptured(queue, work);
}

}  // namespace fp::record

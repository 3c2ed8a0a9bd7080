#include "vulkan/record/session.h"

#include <unistd.h>

#include "capture/guard.h"
#include "format/setting_keys.h"
#include "format/standin_files.h"
#include "launch/shared_progress.h"
#include "launch/this_process.h"
#include "launch/triggers.h"
#include "vulkan/interpret/layouts.h"

namespace fp::vk {
namespace {

constexpr std::chrono::seconds kLongestHold{10};

}  // namespace

Session* Session::of_process() noexcept {
  // Never destroyed: its threads are gone by the time that the process ends.
  static Session* const only = record::guarded([]() -> Session* {
    const std::string folder = variable(kSpoolFolderVariable);
    if (folder.empty()) return nullptr;
    open_log(std::filesystem::path(folder) / kLogFile);
    log_line(text("The layer is loaded into {} (process {})", own_executable().string(), getpid()));
    CaptureSettings settings = resolve_settings(settings_in_environment(environment()));
    settings.folder = folder;
    standin::share_progress(folder);
    return new Session(std::move(settings));
  });
  return only;
}

Session::Session(CaptureSettings given) : settings(std::move(given)) {
  if (settings.breadcrumbs) trail_ = std::make_unique<Trail>(settings, presents_);
  if (!settings.snapshots.shaders.empty()) snapshots_.emplace(settings, presents_);
  if (!settings.rules.empty() || !settings.profile.empty())
    messages_ = live::MessageWriter::for_program(settings.folder);
  if (!settings.rules.empty()) editor_ = std::make_unique<LiveEditor>(settings.rules, *messages_);
  if (!settings.profile.empty()) profiler_ = std::make_unique<Profiler>(*messages_, presents_);
  makes_copies_ = snapshots_.has_value();
  if (settings.whole_run || settings.frame == 1)
    begin_frames(settings.whole_run ? 0 : settings.frames);
}

auto Session::locked(auto step) noexcept {
  const std::lock_guard lock(mutex_);
  struct Tidy {
    Session& session;
    ~Tidy() {
      record::guarded([&] { session.tidy(); });
    }
  } const afterwards{*this};
  return record::guarded(step);
}

bool Session::takes_snapshots() const {
  return snapshots_ && !snapshots_->ended() && presents_ + 1 >= settings.frame;
}

void Session::begin_frames(uint32_t frames) {
  if (snapshots_) return;
  makes_copies_ = is_capturing_ = true;
  frames_left_ = frames;
  first_frame_ = presents_ + 1;
}

void Session::capturing(const std::function<void(Capture&)>& step) {
  if (!is_capturing_ || !fault_.empty()) return;
  try {
    if (!capture_) {
      log_line(text("capture {} starts at frame {}", ++captures_, first_frame_));
      capture_ = std::make_unique<Capture>(
          settings,
          std::filesystem::path(settings.folder) / text("capture-{}-{}.spool", getpid(), captures_),
          first_frame_, trail_.get());
    }
    step(*capture_);
  } catch (const std::exception& error) {
    fault_ = error.what();
  }
}

void Session::end_capture() {
  waiting_.release();
  capturing([](Capture&) {});
  is_capturing_ = false;
  const std::unique_ptr<Capture> capture = std::move(capture_);
  if (capture && fault_.empty() && capture->journal().drain())
    fault_ = capture->journal().failure();
  if (!fault_.empty()) log_line("the capture failed: " + fault_);
  if (capture && !fault_.empty()) capture->gap(GapKind::Fault, fault_);
  fault_.clear();
  if (capture) capture->journal().close(std::chrono::seconds(settings.watchdog));
  log_line(text("capture {} ends", captures_));
  makes_copies_ = false;
  if (settings.quit) record::quit_program();
}

void Session::tidy() {
  if (capture_ && fault_.empty()) fault_ = capture_->journal().failure();
  if (capture_ && fault_.empty() && capture_->is_full())
    capture_->gap(GapKind::CaptureLimit, "the capture ends here, since it has reached its limit");
  if (is_capturing_ && (!fault_.empty() || (capture_ && capture_->is_full()))) end_capture();
  const bool frames_over = settings.frame != 0 && presents_ + 1 >= settings.frame + settings.frames;
  if (snapshots_ && makes_copies_ && (snapshots_->ended() || frames_over)) {
    snapshots_->close();
    makes_copies_ = false;
    if (settings.quit) record::quit_program();
  }
  if (waiting_.empty()) return;
  if (!plans()) waiting_.release();
  if (waiting_.holds() && !std::exchange(watching_, true))
    std::thread([this] { watch(); }).detach();
}

void Session::watch() {
  const auto longest = std::min(kLongestHold, std::chrono::seconds(settings.watchdog));
  while (locked([&] {
    waiting_.release(std::chrono::steady_clock::now() - longest);
    return watching_ = waiting_.holds();
  }))
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
}

void Session::run(QueueWork& work, bool is_met) {
  if (!work.was_passed) return run_held(work, is_met);
  work.apply_transitions();
  if (capture_ && !work.lists.empty())
    capturing([&](Capture& capture) { capture.missed_work(work); });
}

void Session::run_held(QueueWork& work, bool is_met) {
  Submitted submitted = Submitted::Nothing;
  // A batch that only carries a fence is no event.
  const bool has_content = !work.lists.empty() || !work.waits.empty() || !work.signals.empty();
  if (editor_ && !work.lists.empty())
    reporting_faults([&] { work.edited = editor_->edited(work); });
  if (is_capturing_ && has_content) {
    capturing([&](Capture& capture) { capture.submit(work, is_met, submitted); });
  } else if (has_content && (trail_ || takes_snapshots() || profiler_ || work.edited)) {
    const RelayTasks tasks{.trail = trail_.get(),
                           .snapshots = takes_snapshots() ? &*snapshots_ : nullptr,
                           .profiler = profiler_.get()};
    reporting_faults([&] { relay(work, is_met, tasks, running_, submitted); });
  }
  work.edited = nullptr;
  if (submitted != Submitted::All) work.apply_transitions();
  finish_submitting(work, has_content ? submitted : Submitted::All);
  released_.notify_all();
}

void Session::reporting_faults(const std::function<void()>& step) {
  try {
    step();
  } catch (const std::exception& error) {
    if (!messages_) return log_line(error.what());
    record::guarded([&] { messages_->report_fault(error.what(), editor_ != nullptr); });
  }
}

// After a fault in the middle of a submission the rest of its work is lost, but not its signals.
void Session::finish_submitting(const QueueWork& work, Submitted submitted) {
  LiveQueue& queue = *work.queue;
  const Gpu& gpu = queue.device->gpu;
  try {
    if (submitted <= Submitted::Waits) work.pass_on(submitted == Submitted::Nothing);
    if (submitted == Submitted::Part)
      submit_to(gpu, queue, {}, {}, real_semaphores(work.signals), nullptr);
    if (work.fence) submit_to(gpu, queue, {}, {}, {}, work.fence);
  } catch (const std::exception& error) {
    log_line(error.what());
    refusal_ = VK_ERROR_DEVICE_LOST;
  }
}

VkResult Session::submit(LiveQueue& queue, std::vector<QueueWork> batches, VkFence fence,
                         const std::function<VkResult()>& pass_on) noexcept {
  std::unique_lock<std::mutex> own;
  const VkResult result = locked([&] {
    queue.has_had_work = true;
    for (QueueWork& work : batches) work.number = ++submissions_;
    const bool passes = !plans() && !trail_ && !messages_;
    if (!passes && batches.empty()) batches.push_back({.queue = &queue});
    if (!passes) batches.back().fence = fence;
    for (QueueWork& work : batches) {
      if (!passes && !plans()) run_held(work, false);
      work.was_passed = !plans() && (passes || !waiting_.holds(&queue));
      waiting_.add(std::move(work));
    }
    // A capture that begins now must find this work on the queue.
    if (passes) own = std::unique_lock(queue.mutex);
    return std::exchange(refusal_, VK_SUCCESS);
  });
  const VkResult passed = own ? pass_on() : result;
  if (passed < 0) look_for_loss();
  return passed;
}

VkResult Session::pass(LiveQueue& queue, std::vector<QueueWork> batches,
                       const std::function<VkResult()>& pass_on) noexcept {
  locked([&] {
    if (waiting_.holds(&queue)) waiting_.release();
  });
  VkResult result{};
  {
    const std::lock_guard own(queue.mutex);
    result = pass_on();
  }
  locked([&] {
    for (QueueWork& work : batches) {
      work.was_passed = true;
      waiting_.add(std::move(work));
    }
  });
  return result;
}

VkResult Session::present(LiveQueue& queue, std::span<const ObjectPtr> images,
                          std::span<const VkSemaphore> waits,
                          const std::function<VkResult()>& pass_on) noexcept {
  const bool is_triggered = standin::is_triggered(settings);
  locked([&] {
    triggered_ |= is_triggered;
    QueueWork work{.queue = &queue};
    for (const VkSemaphore each : waits) work.add_semaphore(true, each, 0, 0);
    waiting_.advance();
    const auto is_late = [](const LiveSemaphoreUse& each) {
      return each.known && each.known->late_signals;
    };
    if (waiting_.holds(&queue) || std::ranges::any_of(work.waits, is_late)) waiting_.release();
    for (const ObjectPtr& image : images) {
      if (image)
        capturing(
            [&](Capture& capture) { capture.present(queue, image, real_semaphores(work.waits)); });
    }
  });
  VkResult result{};
  {
    const std::lock_guard own(queue.mutex);
    result = pass_on();
  }
  look_for_loss();
  locked([&] {
    for (size_t i = 0; i < images.size(); ++i) after_present();
  });
  return result;
}

void Session::after_present() {
  standin::note_presents(++presents_);
  if (is_capturing_ && frames_left_ > 0 && --frames_left_ == 0) end_capture();
  if (!is_capturing_ && (std::exchange(triggered_, false) || presents_ + 1 == settings.frame))
    begin_frames(settings.frames);
}

void Session::queue_call(LiveQueue& queue, CallId id, const void* arguments) noexcept {
  if (!makes_copies_ && !editor_) return;
  locked([&] {
    ByteWriter out;
    api::Namer namer;
    api::encode_call(out, id, arguments, namer);
    if (editor_) editor_->queue_call(queue, out.view());
    capturing([&](Capture& capture) { capture.queue_call(queue, out.copy()); });
  });
}

void Session::signalled(LiveSemaphore& semaphore, uint64_t value) noexcept {
  locked([&] {
    semaphore.promised = std::max(semaphore.promised, value);
    waiting_.advance();
  });
}

void Session::wait_for_held(const LiveQueue* queue) noexcept {
  std::unique_lock lock(mutex_);
  released_.wait(lock, [&] { return !waiting_.holds(queue); });
}

void Session::look_for_loss() noexcept {
  if (trail_) record::guarded([&] { trail_->look(); });
}

void Session::rename(Object& object, const char* name) noexcept {
  locked([&] {
    object.name = name ? name : "";
    if (capture_) capture_->named(object);
  });
}

void Session::change_on_host(Object& image,
                             const VkHostImageLayoutTransitionInfo& change) noexcept {
  locked([&] {
    if (capture_) capture_->wait_for_copies_of(image.id);
    if (const Access part = image_access(&image, change.subresourceRange, {}))
      apply_transition(
          {.what = part, .old_layout = change.oldLayout, .new_layout = change.newLayout});
    ++image.host_writes;
    if (capture_) capture_->missed_layouts(image);
  });
}

// It is marked as dead already, so a capture that begins meanwhile leaves it alone.
void Session::destroying(Object& object) noexcept {
  if (!makes_copies_) return;
  locked([&] {
    note_death(object.id);
    const bool holds_bytes = object.is_buffer() || object.type == VK_OBJECT_TYPE_IMAGE ||
                             object.type == VK_OBJECT_TYPE_DEVICE_MEMORY;
    if (capture_ && holds_bytes) capture_->wait_for_copies_of(object.id);
  });
}

void Session::forget_device(LiveDevice& device) noexcept {
  locked([&] {
    waiting_.release();
    waiting_.forget_device(device);
    if (snapshots_) snapshots_->drain();
    if (trail_) trail_->forget_device(device);
    if (capture_) capture_->forget_device(device);
    running_.drain(device.gpu, kPatience);
    if (editor_) editor_->forget_device(device);
    if (profiler_) profiler_->forget_device(device);
  });
}

bool Session::begin() noexcept {
  return locked([&] {
    if (is_capturing_ || snapshots_) return false;
    waiting_.advance();
    begin_frames(0);
    return true;
  });
}

bool Session::end() noexcept {
  return locked([&] {
    const bool was_capturing = is_capturing_;
    if (was_capturing) end_capture();
    return was_capturing;
  });
}

}  // namespace fp::vk

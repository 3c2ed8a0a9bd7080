// The recorder's one state for the process: whether a capture runs, and the work of all queues.
// Every method needs its lock, which with_session() takes. While it has nothing to do with them,
// plain submissions go past it, through the backlog.
#pragma once

#include <mutex>

#include "capture/guard.h"
#include "d3d12/record/backlog.h"
#include "d3d12/record/capture.h"
#include "d3d12/record/live_editor.h"
#include "d3d12/record/profiler.h"
#include "d3d12/record/snapshots.h"
#include "d3d12/record/software_queues.h"

namespace fp::record {

class Session : private QueueWorker {
 public:
  void start(const CaptureSettings& settings);

  HRESULT add(const ObjectPtr& queue, QueueWork work);
  // For work that must reach the runtime now.
  void release(const ObjectPtr& queue);
  void signalled(Object& fence, uint64_t value) { queues_.signalled(fence, value); }

  void before_present(const ObjectPtr& queue, ObjectId back_buffer);
  void after_present();
  void trigger() { triggered_ = true; }
  // With 0 frames it lasts until end().
  bool begin(uint32_t frames);
  bool end();
  // Waits for the tool's work that is sure to finish, which ends its holds.
  void drain();
  void forget_device(ObjectId device);

  // Until the runtime has all that the capture was given.
  void wait_for_capture() {
    if (capture_) capture_->catch_up();
  }

  // Ends a capture that failed, and finishes those whose last work is done.
  void tidy();

  std::recursive_mutex mutex;
  std::atomic<uint64_t> presents{0};
  std::atomic<bool> captures{false};
  // Null without breadcrumbs. It is set once, and needs no lock.
  std::unique_ptr<Trail> trail;

 private:
  bool prepare_to_hold(const ObjectPtr& queue, QueueWork& work) override;
  HRESULT run(const ObjectPtr& queue, const QueueWork& work, bool was_held) override;
  HRESULT run_early(const ObjectPtr& queue, const QueueWork& work) override;
  void catch_up(const ObjectPtr& queue, const QueueWork& work) override;
  void start_wait(const ObjectPtr& queue, const QueueWork& wait) override;

  void execute(const ObjectPtr& queue, const QueueWork& work, bool was_held);
  void apply_rules(const ObjectPtr& queue, QueueWork& work);
  // It has failed in work of the program's, which then runs as it is.
  void report_fault(const std::exception& error);
  void follow(const ObjectPtr& queue, const QueueWork& work, Backlog::Part part);
  void note_uncaptured(const ObjectPtr& queue, const QueueWork& work);
  HRESULT pass(const ObjectPtr& queue, const QueueWork& work, PlaceInCapture place);
  bool takes_snapshots() const;
  // Whether work behind a wait is held back.
  bool plans() const { return capture_ || takes_snapshots(); }
  void finish(std::unique_ptr<Capture> capture);
  bool source() const { return capture_ && !ending_ && fault_.empty(); }
  // A fault in `step` ends the capture.
  void capturing(const std::function<void(Capture&)>& step);
  void watch();

  CaptureSettings settings_;
  SoftwareQueues queues_{*this};
  std::unique_ptr<Capture> capture_;
  std::vector<std::unique_ptr<Capture>> finishing_;
  std::optional<Relay> relay_;
  std::optional<Snapshots> snapshots_;
  std::unique_ptr<live::MessageWriter> messages_;  // Null unless there is one of the next two.
  std::unique_ptr<LiveEditor> editor_;
  std::unique_ptr<Profiler> profiler_;
  uint64_t submissions_ = 0;
  uint32_t captures_ = 0;
  uint32_t frames_left_ = 0;
  bool triggered_ = false;
  bool ending_ = false;
  bool watching_ = false;
  bool sees_all_ = false;  // It keeps the backlog closed.
  std::string fault_;
};

Session& session();

// A failure is logged, and gives an empty result. A capture may still be submitting earlier work.
auto beside_capture(auto step) noexcept {
  struct Afterwards {
    ~Afterwards() { make_put_off_releases(); }
  } const afterwards;
  Session& only = session();
  const std::lock_guard lock(only.mutex);
  backlog().close();
  struct Tidy {
    Session& session;
    ~Tidy() {
      guarded([&] { session.tidy(); });
      backlog().open();
    }
  } const tidy{only};
  return guarded([&] { return step(only); });
}

// The same, once that is done.
auto with_session(auto step) noexcept {
  return beside_capture([&](Session& only) {
    only.wait_for_capture();
    return step(only);
  });
}

}  // namespace fp::record

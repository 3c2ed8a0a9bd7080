// The recorder's one state for the process: whether a capture runs, and the work of all queues.
// Each method takes its lock, and none throws.
#pragma once

#include "vulkan/record/live_editor.h"
#include "vulkan/record/relay.h"
#include "vulkan/record/waiting_work.h"

namespace fp::vk {

class Session {
 public:
  // Null in a program that the tool did not start.
  static Session* of_process() noexcept;

  explicit Session(CaptureSettings given);

  // `pass_on` makes the program's own call. It is used unless the batches are played or held.
  VkResult submit(LiveQueue& queue, std::vector<QueueWork> batches, VkFence fence,
                  const std::function<VkResult()>& pass_on) noexcept;
  // For work that cannot be held or played, such as the binding of sparse memory.
  VkResult pass(LiveQueue& queue, std::vector<QueueWork> batches,
                const std::function<VkResult()>& pass_on) noexcept;
  VkResult present(LiveQueue& queue, std::span<const ObjectPtr> images,
                   std::span<const VkSemaphore> waits,
                   const std::function<VkResult()>& pass_on) noexcept;
  void queue_call(LiveQueue& queue, CallId id, const void* arguments) noexcept;
  void signalled(LiveSemaphore& semaphore, uint64_t value) noexcept;
  // Until the driver has all the work of that queue, or with none of any.
  void wait_for_held(const LiveQueue* queue) noexcept;
  // After a call that may have found the device lost.
  void look_for_loss() noexcept;

  void rename(Object& object, const char* name) noexcept;
  void change_on_host(Object& image, const VkHostImageLayoutTransitionInfo& change) noexcept;
  // Right before the driver is told.
  void destroying(Object& object) noexcept;
  void forget_device(LiveDevice& device) noexcept;

  // For the C header.
  bool begin() noexcept;
  bool end() noexcept;

  const CaptureSettings settings;

 private:
  // A failure is logged, and gives an empty result.
  auto locked(auto step) noexcept;
  bool takes_snapshots() const;
  // Whether work behind a wait is held back.
  bool plans() const { return is_capturing_ || takes_snapshots(); }
  // The spool is made only once there is work for it. A fault in `step` ends the capture.
  void capturing(const std::function<void(Capture&)>& step);
  void begin_frames(uint32_t frames);
  void end_capture();
  void after_present();
  void tidy();
  void watch();
  void run(QueueWork& work, bool is_met);
  void run_held(QueueWork& work, bool is_met);
  // Tells of a fault in work that then runs as the program gave it.
  void reporting_faults(const std::function<void()>& step);
  void finish_submitting(const QueueWork& work, Submitted submitted);

  std::mutex mutex_;
  std::condition_variable released_;
  std::atomic<uint64_t> presents_ = 0;
  WaitingWork waiting_{std::bind_front(&Session::run, this)};
  std::unique_ptr<Trail> trail_;
  std::optional<Snapshots> snapshots_;
  std::unique_ptr<live::MessageWriter> messages_;  // Null unless there is one of the next two.
  std::unique_ptr<LiveEditor> editor_;
  std::unique_ptr<Profiler> profiler_;
  RunningBatches running_;
  std::unique_ptr<Capture> capture_;
  std::atomic<bool> makes_copies_ = false;
  bool is_capturing_ = false;
  bool triggered_ = false;
  bool watching_ = false;
  uint32_t frames_left_ = 0;  // 0 stands for no end.
  uint64_t first_frame_ = 0;
  uint32_t captures_ = 0;
  uint64_t submissions_ = 0;
  std::string fault_;
  VkResult refusal_ = VK_SUCCESS;  // What the driver said to work of ours.
};

}  // namespace fp::vk

// One running capture: it plans and plays the program's work, and writes the spool. It works under
// the session's lock.
#pragma once

#include "live/rules_in_capture.h"
#include "vulkan/plan/planner.h"
#include "vulkan/player/player.h"
#include "vulkan/record/journal.h"
#include "vulkan/record/mapped_bytes.h"
#include "vulkan/record/trail.h"

namespace fp::vk {

// How much of a submission the driver has had, for when the tool fails in it.
enum class Submitted : uint8_t { Nothing, Waits, Part, All };

// The steps with which each spool starts.
StepList opening_steps(uint64_t first_frame);

class Capture {
 public:
  // `trail` is null without breadcrumbs.
  Capture(const CaptureSettings& settings, const std::filesystem::path& spool, uint64_t first_frame,
          Trail* trail);
  ~Capture();

  // These two throw an Error if the tool fails. With `is_met` false, its waits may never be.
  void submit(const QueueWork& work, bool is_met, Submitted& submitted);
  // Waits for the semaphores, and signals them again.
  void present(LiveQueue& queue, const ObjectPtr& image, std::span<const SemaphoreUse> waits);
  void queue_call(LiveQueue& queue, Bytes call);

  // The driver had it before the capture began, and it has only now come to run.
  void missed_work(const QueueWork& work);
  void missed_layouts(const Object& image) { objects_.note_layouts(image); }
  void named(const Object& object) { objects_.note_name(object); }
  void gap(GapKind kind, std::string reason);

  // Until the GPU has run our copies, if the capture has that object.
  void wait_for_copies_of(ObjectId id);
  void forget_device(LiveDevice& device);
  bool is_full() const { return room_ == 0; }
  Journal& journal() { return *journal_; }

 private:
  class ReadingHost;
  // Where the reads of mapped memory lie, by their places in a batch.
  using MappedReads = std::vector<std::pair<size_t, MappedBytes::Place>>;

  void start_work(LiveQueue& queue);
  void wait_for_gpu();
  bool may_race_with_program(const Plan& plan);
  void number(Plan& plan);
  void write_work(const auto& step);
  void read_buffers(LiveQueue& queue, std::vector<Copy> buffers, const PlayOptions& options,
                    std::span<const SemaphoreUse> waits);
  MappedReads mapped_reads(const Batch& batch) const;
  void write_contents(const std::shared_ptr<Batch>& batch, const MappedReads& mapped);
  void write_copies(const std::shared_ptr<Batch>& batch, const MappedReads& mapped);

  const CaptureSettings& settings_;
  Trail* trail_;
  uint64_t budget_;
  uint64_t room_;
  Describer objects_;
  Planner planner_{settings_, objects_};
  live::RulesInCapture rules_;
  uint64_t checkpoints_ = 0;
  std::atomic<uint64_t> contents_ = 0;
  uint64_t works_ = 0;
  uint64_t peak_ = 0;
  std::set<LiveDevice*> devices_;  // Those whose earlier work has been waited for.
  std::weak_ptr<Batch> last_batch_;
  bool is_blocked_ = false;  // That batch may never finish.
  MappedBytes mapped_;       // For the journal's thread alone.
  std::shared_ptr<Journal> journal_;
};

}  // namespace fp::vk

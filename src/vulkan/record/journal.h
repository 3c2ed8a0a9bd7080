// Writes a spool on a thread of its own, in the order in which it is told, and each part once the
// GPU has finished what that needs.
#pragma once

#include "capture/spool_queue.h"
#include "capture/spooled_steps.h"
#include "vulkan/player/batch.h"
#include "vulkan/record/describer.h"

namespace fp::vk {

// With no batch finished for this long, the GPU hangs or waits for the thread that we hold up.
constexpr std::chrono::seconds kPatience{120};

// Safe on any thread. A failure ends the spool.
class Journal {
 public:
  // It runs on the journal's thread.
  using Job = std::move_only_function<void()>;

  // The spool is named `path`.part until it is closed.
  explicit Journal(std::filesystem::path path);
  // No job runs after this. What the GPU has not finished is dropped.
  void stop() { thread_ = {}; }

  // The reads of a batch on a lost device all have a failure.
  void post(std::shared_ptr<Batch> after, Job job);
  void write(StepList steps);
  template <class Typed>
  void write(const Typed& step) {
    StepList one;
    one.add(step);
    write(std::move(one));
  }
  // For a job: what the reads found, or why they found nothing.
  void write_reads(const std::shared_ptr<Batch>& batch);

  // False if the GPU finished nothing for that long.
  bool drain(std::chrono::seconds patience = kPatience);
  // Drains, and then ends and renames the spool.
  void close(std::chrono::seconds patience = kPatience);
  // Why nothing more can be written, or empty.
  std::string failure();

  record::SpoolQueue& spool() { return spool_; }
  // So many steps of submissions, queue calls and Presents have reached that.
  std::atomic<uint64_t> works = 0;

 private:
  struct Posted {
    std::shared_ptr<Batch> after;
    Job job;
  };

  void run(const std::stop_token& stop);

  std::filesystem::path path_;
  record::SpoolQueue spool_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Posted> posted_;
  uint64_t done_ = 0;
  std::string failure_;
  std::jthread thread_;
};

}  // namespace fp::vk

// Writes a capture's steps to its spool, and collects readbacks as the GPU finishes them.
#pragma once

#include <condition_variable>
#include <functional>
#include <future>
#include <list>
#include <mutex>
#include <thread>

#include "capture/kept_bytes.h"
#include "capture/spool_queue.h"
#include "capture/spooled_steps.h"
#include "d3d12/plan/steps.h"
#include "d3d12/player/player.h"
#include "d3d12/record/recorder.h"

namespace fp::record {

// With no batch finished for this long, the GPU hangs or waits for the thread that we hold up.
constexpr std::chrono::seconds kPatience{120};
constexpr const char* kOutOfPatience = "the GPU finished nothing for two minutes";

struct InFlight {
  std::shared_ptr<void> tools;  // Outlives the batch.
  Batch batch;
  Owned<ID3D12Fence> fence;
  uint64_t value = 0;
  ObjectPtr queue;                                // Null for the tool's own.
  std::vector<std::promise<KeptBytes>> promises;  // For its copies of the kind Kept, by their ids.
  std::vector<std::function<void()>> when_done;   // Not called if the device is lost.
};

class Journal {
 public:
  // The spool is named `path`.part until it is closed. With no path, nothing is written.
  explicit Journal(std::filesystem::path path);
  // Only once idle().
  ~Journal();

  void write(const auto& step) {
    if (takes_steps()) spool_->make_now(0, [&](SpoolChunks& out) { add_step(out, step); });
  }
  // `maker` runs on another thread, and adds about so many bytes.
  void write_later(SpoolQueue::Maker maker, uint64_t bytes = 0) {
    if (takes_steps()) spool_->make_later(bytes, std::move(maker));
  }
  void write_data(const Copy& copy, Bytes bytes);
  void write_failure(const Copy& copy, std::string why);
  void collect(InFlight work);

  // Once all that was written is in it. A failure ends the spool.
  void with_spool(const std::function<void(SpoolWriter&)>& work);
  // What follows does not rely on any blob that came before.
  void forget_blobs() { with_spool(&SpoolWriter::forget_blobs); }

  // Waits until `enough` holds, or nothing is left that is sure to finish.
  void wait_until(const std::function<bool()>& enough);
  void drain() {
    wait_until([] { return false; });
  }

  // The same, but for work that has nothing to read back.
  void drain_reads();

  // Ends and renames the spool, unless readbacks are still to come. True once that is done.
  bool close();
  // No work is in flight, with or without readbacks.
  bool idle();
  // Why nothing more can be written, or empty.
  std::string failure();

 private:
  bool takes_steps() const { return spool_ && !closed_; }
  bool is_busy() { return collecting_ || (spool_ && !spool_->is_empty()); }
  void run();
  void read_back(const std::shared_ptr<InFlight>& work, bool device_lost);

  std::filesystem::path path_;
  std::atomic<bool> closed_ = false;

  std::mutex mutex_;  // It is taken before the spool's.
  std::condition_variable changed_;
  std::condition_variable added_;
  std::list<InFlight> in_flight_;
  bool collecting_ = false;
  bool stopping_ = false;
  bool gave_up_ = false;
  std::string failure_;
  std::optional<SpoolQueue> spool_;
  std::thread thread_;
};

}  // namespace fp::record

// Writes a capture's spool on a thread of its own, and collects readbacks as the GPU finishes them.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <list>
#include <mutex>
#include <thread>

#include "capture/kept_bytes.h"
#include "d3d12/plan/steps.h"
#include "d3d12/player/player.h"
#include "d3d12/record/recorder.h"
#include "format/spool.h"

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
};

class Journal {
 public:
  // The spool is named `path`.part until it is closed. With no path, nothing is written.
  explicit Journal(std::filesystem::path path);
  // Only once idle().
  ~Journal();

  template <class Typed>
  void write(const Typed& record) {
    push({static_cast<uint32_t>(Typed::kind), packed(record)});
  }
  void write_blob(Bytes bytes) { push({kBlobChunk, std::move(bytes)}); }
  void write_data(const Copy& copy, Bytes bytes) { push({kBlobChunk, std::move(bytes), copy}); }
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
  struct Job {
    uint32_t kind;
    Bytes bytes;
    std::optional<Copy> copy;
  };

  void push(Job job);
  void run();
  void store(uint32_t kind, ByteView bytes, const std::optional<Copy>& copy = {});
  void store(const steps::Data& data) {
    store(static_cast<uint32_t>(steps::Kind::Data), packed(data));
  }
  void read_back(InFlight& work, bool device_lost);
  void fail(const std::string& why);

  std::filesystem::path path_;
  std::optional<SpoolWriter> spool_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job> jobs_;
  uint64_t job_bytes_ = 0;
  std::list<InFlight> in_flight_;
  bool busy_ = false;
  bool stopping_ = false;
  bool closed_ = false;
  bool gave_up_ = false;
  std::string failure_;
  std::thread thread_;
};

}  // namespace fp::record

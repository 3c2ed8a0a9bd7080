// Writes a spool on a thread of its own, in the order in which its parts were asked for. The parts
// are made on any thread.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "format/spool.h"

namespace fp::record {

// Safe on any thread. A failure ends the spool, and what follows it is dropped.
class SpoolQueue {
 public:
  using Maker = std::move_only_function<void(SpoolChunks&)>;

  // `moved` is called, with no lock held, whenever a part has been made or all are written.
  SpoolQueue(const std::filesystem::path& path, std::function<void()> moved);
  ~SpoolQueue();

  // These two wait while too much is queued. `bytes` is about what the maker will add. It is
  // destroyed before its part counts as made.
  void make_now(uint64_t bytes, Maker maker) { make(queue(bytes), std::move(maker)); }
  void make_later(uint64_t bytes, Maker maker);

  // All has been handed to the operating system.
  bool is_empty();
  // Once that is so.
  void with_spool(const std::function<void(SpoolWriter&)>& work);
  void close();
  std::string failure();

 private:
  struct Part {
    uint64_t bytes = 0;
    std::unique_ptr<SpoolChunks> chunks;
    std::string failure;
    bool is_made = false;
  };

  Part& queue(uint64_t bytes);
  void make(Part& part, Maker maker) noexcept;
  void write_all();
  std::string write(const Part& part, bool flushes);

  std::optional<SpoolWriter> spool_;
  std::function<void()> moved_;

  std::mutex mutex_;
  std::condition_variable made_;
  std::condition_variable written_;
  std::deque<Part> parts_;
  uint64_t bytes_ = 0;
  size_t makers_ = 0;                                 // At work, or about to be.
  std::vector<std::unique_ptr<SpoolChunks>> unused_;  // New memory costs more than filling it.
  bool stopping_ = false;
  std::string failure_;
  std::thread thread_;
};

// Parts of about this size stay in a core's cache while they are made.
constexpr uint64_t kUsualPart = kMiB;

}  // namespace fp::record

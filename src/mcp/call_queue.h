// The calls of tools that wait or run. One thread adds and cancels them, and another runs them.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

#include "inspect/json_rows.h"

namespace fp {

class CallQueue {
 public:
  static constexpr size_t kMostWaiting = 256;

  // It is told whether it was cancelled, each time that it asks.
  using Work = std::function<void(const std::function<bool()>& is_cancelled)>;

  // `stop` ends the work that runs, from another thread.
  explicit CallQueue(std::function<void()> stop) : stop_(std::move(stop)) {}

  // False if too many wait.
  bool add(const Json& id, Work work);
  // An id that is not there is ignored.
  void cancel(const Json& id);
  // No more will be added.
  void close();

  // Runs them in their order, until it is closed and none is left, or until `must_end` says so.
  void run(const std::function<bool()>& must_end);

 private:
  struct Waiting {
    Json id;
    Work work;
  };

  std::function<void()> stop_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Waiting> waiting_;
  Json running_;
  std::atomic<bool> is_cancelled_ = false;
  bool is_closed_ = false;
};

}  // namespace fp

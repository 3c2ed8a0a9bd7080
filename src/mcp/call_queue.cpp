#include "mcp/call_queue.h"

#include <algorithm>

namespace fp {

bool CallQueue::add(const Json& id, Work work) {
  const std::scoped_lock lock(mutex_);
  if (waiting_.size() >= kMostWaiting) return false;
  waiting_.push_back({id, std::move(work)});
  changed_.notify_one();
  return true;
}

void CallQueue::cancel(const Json& id) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(waiting_, [&](const Waiting& each) { return each.id == id; });
  if (running_.is_null() || running_ != id) return;
  is_cancelled_ = true;
  stop_();
}

void CallQueue::close() {
  const std::scoped_lock lock(mutex_);
  is_closed_ = true;
  changed_.notify_one();
}

void CallQueue::run(const std::function<bool()>& must_end) {
  constexpr std::chrono::milliseconds kLookAgain{100};
  std::unique_lock lock(mutex_);
  while (!must_end() && !(is_closed_ && waiting_.empty())) {
    if (waiting_.empty()) {
      changed_.wait_for(lock, kLookAgain);
      continue;
    }
    const Waiting next = std::move(waiting_.front());
    waiting_.pop_front();
    running_ = next.id;
    is_cancelled_ = false;
    lock.unlock();
    next.work([&] { return is_cancelled_ || must_end(); });
    lock.lock();
    running_ = nullptr;
  }
}

}  // namespace fp

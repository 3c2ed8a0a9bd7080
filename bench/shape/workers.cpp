#include "shape/workers.h"

namespace fp::bench {

Workers::Workers(uint32_t threads) {
  while (threads_.size() < threads) threads_.emplace_back([this] { work(); });
}

Workers::~Workers() {
  const std::lock_guard lock(mutex_);
  stopping_ = true;
  posted_.notify_all();
}

void Workers::run(uint32_t count, std::function<void(uint32_t)> job) {
  std::unique_lock lock(mutex_);
  job_ = std::move(job);
  count_ = count;
  taken_ = done_ = 0;
  posted_.notify_all();
  finished_.wait(lock, [&] { return done_ == count_; });
  if (failure_) std::rethrow_exception(failure_);
}

void Workers::work() {
  std::unique_lock lock(mutex_);
  for (;;) {
    posted_.wait(lock, [&] { return stopping_ || taken_ < count_; });
    if (stopping_) return;
    const uint32_t number = taken_++;
    std::exception_ptr failure;
    lock.unlock();
    try {
      job_(number);
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    lock.lock();
    if (failure) failure_ = failure;
    if (++done_ == count_) finished_.notify_one();
  }
}

}  // namespace fp::bench

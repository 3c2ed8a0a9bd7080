#include "cpu/workers.h"

namespace fp::cpu {

Wave& Desk::wave(Stage stage, size_t index) {
  std::deque<Wave>& own = waves[std::to_underlying(stage)];
  if (own.size() <= index) own.resize(index + 1);
  return own[index];
}

Workers::Workers() : desks_(std::max(std::thread::hardware_concurrency(), 1U)) {}

void Workers::run(uint64_t jobs, bool in_parallel, const Job& job) {
  if (!in_parallel || jobs < 2) {
    for (uint64_t index = 0; index < jobs; ++index) job(desks_[0], index);
    return;
  }
  while (threads_.size() + 1 < desks_.size())
    threads_.emplace_back([this, &desk = desks_[threads_.size() + 1]](const std::stop_token& stop) {
      serve(stop, desk);
    });
  std::unique_lock lock(mutex_);
  job_ = &job;
  jobs_ = jobs;
  next_ = 0;
  ++round_;
  lock.unlock();
  changed_.notify_all();
  take_jobs(desks_[0]);
  lock.lock();
  changed_.wait(lock, [this] { return busy_ == 0; });
  job_ = nullptr;
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
}

void Workers::take_jobs(Desk& desk) {
  try {
    for (uint64_t index = 0; (index = next_++) < jobs_;) (*job_)(desk, index);
  } catch (...) {
    next_ = jobs_;
    const std::scoped_lock lock(mutex_);
    if (!error_) error_ = std::current_exception();
  }
}

void Workers::serve(const std::stop_token& stop, Desk& desk) {
  std::unique_lock lock(mutex_);
  for (uint64_t served = 0; changed_.wait(lock, stop, [&] { return job_ && round_ != served; });) {
    served = round_;
    ++busy_;
    lock.unlock();
    take_jobs(desk);
    lock.lock();
    if (--busy_ == 0) changed_.notify_all();
  }
}

}  // namespace fp::cpu

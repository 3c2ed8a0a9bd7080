#include "capture/spool_queue.h"

#include "base/error.h"
#include "base/thread_pool.h"

namespace fp::record {
namespace {

constexpr uint64_t kMostQueuedBytes = 64 * kMiB;

bool is_usual(uint64_t bytes) { return bytes >= kUsualPart / 2 && bytes <= 2 * kUsualPart; }

}  // namespace

SpoolQueue::SpoolQueue(const std::filesystem::path& path, std::function<void()> moved)
    : spool_(path), moved_(std::move(moved)), thread_([this] { write_all(); }) {}

SpoolQueue::~SpoolQueue() {
  {
    std::unique_lock lock(mutex_);
    written_.wait(lock, [&] { return parts_.empty() && makers_ == 0; });
    stopping_ = true;
  }
  made_.notify_one();
  thread_.join();
}

SpoolQueue::Part& SpoolQueue::queue(uint64_t bytes) {
  std::unique_lock lock(mutex_);
  written_.wait(lock, [&] { return bytes_ < kMostQueuedBytes; });
  Part& part = parts_.emplace_back(bytes);
  bytes_ += bytes;
  ++makers_;
  if (is_usual(bytes) && !unused_.empty()) {
    part.chunks = std::move(unused_.back());
    unused_.pop_back();
  }
  return part;
}

void SpoolQueue::make_later(uint64_t bytes, Maker maker) {
  const auto kept = std::make_shared<Maker>(std::move(maker));
  Part& part = queue(bytes);
  const auto job = [this, &part, kept] { make(part, std::move(*kept)); };
  try {
    lasting_threads().post(job);
  } catch (const std::exception&) {
    job();
  }
}

void SpoolQueue::make(Part& part, Maker maker) noexcept {
  try {
    if (!part.chunks) part.chunks = std::make_unique<SpoolChunks>();
    part.chunks->reserve(is_usual(part.bytes) ? 2 * kUsualPart : part.bytes + part.bytes / 64);
    maker(*part.chunks);
  } catch (const std::exception& error) {
    part.failure = error.what();
  }
  maker = nullptr;
  std::unique_lock lock(mutex_);
  part.is_made = true;
  if (&part == &parts_.front()) made_.notify_one();
  lock.unlock();
  moved_();
  lock.lock();
  if (--makers_ == 0 && parts_.empty()) written_.notify_all();
}

bool SpoolQueue::is_empty() {
  const std::lock_guard lock(mutex_);
  return parts_.empty();
}

void SpoolQueue::with_spool(const std::function<void(SpoolWriter&)>& work) {
  std::unique_lock lock(mutex_);
  written_.wait(lock, [&] { return parts_.empty(); });
  try {
    if (spool_) work(*spool_);
  } catch (const Error& error) {
    spool_.reset();
    failure_ = error.what();
  }
}

void SpoolQueue::close() {
  with_spool([&](SpoolWriter&) { spool_.reset(); });
}

std::string SpoolQueue::failure() {
  const std::lock_guard lock(mutex_);
  return failure_;
}

void SpoolQueue::write_all() {
  std::unique_lock lock(mutex_);
  for (;;) {
    made_.wait(lock, [&] { return stopping_ || (!parts_.empty() && parts_.front().is_made); });
    if (parts_.empty()) return;
    Part& part = parts_.front();
    const bool flushes = parts_.size() == 1 || !parts_[1].is_made;
    lock.unlock();
    std::string failure = write(part, flushes);
    if (!is_usual(part.bytes)) part.chunks.reset();
    lock.lock();
    if (!failure.empty()) failure_ = std::move(failure);
    if (part.chunks) unused_.emplace_back(std::move(part.chunks))->clear();
    bytes_ -= part.bytes;
    parts_.pop_front();
    if (parts_.empty() || bytes_ < kMostQueuedBytes) written_.notify_all();
    if (!parts_.empty()) continue;
    lock.unlock();
    moved_();
    lock.lock();
  }
}

std::string SpoolQueue::write(const Part& part, bool flushes) {
  if (!spool_) return {};
  std::string failure = part.failure;
  try {
    if (failure.empty()) spool_->append(*part.chunks);
    if (flushes) spool_->flush();
  } catch (const std::exception& error) {
    failure = error.what();
  }
  if (!failure.empty()) spool_.reset();
  return failure;
}

}  // namespace fp::record

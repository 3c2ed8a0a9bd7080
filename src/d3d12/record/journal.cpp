#include "d3d12/record/journal.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/log.h"
#include "d3d12/record/object.h"

namespace fp::record {
namespace {

using namespace std::chrono_literals;

constexpr uint64_t kMostQueuedBytes = 256 * kMiB;

std::filesystem::path unfinished(std::filesystem::path path) { return path += ".part"; }

bool sure_to_finish(const InFlight& work) {
  return !work.queue || !work.queue->as<Queue>()->blocked;
}

bool has_reads(const InFlight& work) { return !work.batch.reads.empty(); }

}  // namespace

Journal::Journal(std::filesystem::path path) : path_(std::move(path)) {
  if (!path_.empty()) spool_.emplace(unfinished(path_));
  thread_ = std::thread([this] { run(); });
}

Journal::~Journal() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void Journal::push(Job job) {
  std::unique_lock lock(mutex_);
  if (closed_ || path_.empty()) return;
  changed_.wait(lock, [&] { return job_bytes_ < kMostQueuedBytes; });
  job_bytes_ += job.bytes.size();
  jobs_.push_back(std::move(job));
  changed_.notify_all();
}

void Journal::write_failure(const Copy& copy, std::string why) {
  write(steps::Data{is_checkpoint(copy.kind), copy.id, {}, std::move(why)});
}

void Journal::collect(InFlight work) {
  const std::lock_guard lock(mutex_);
  in_flight_.push_back(std::move(work));
  changed_.notify_all();
}

void Journal::with_spool(const std::function<void(SpoolWriter&)>& work) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return jobs_.empty() && !busy_; });
  try {
    if (spool_) work(*spool_);
  } catch (const Error& error) {
    spool_.reset();
    failure_ = error.what();
  }
}

void Journal::wait_until(const std::function<bool()>& enough) {
  std::unique_lock lock(mutex_);
  while (!enough() && (busy_ || !jobs_.empty() ||
                       (!gave_up_ && std::ranges::any_of(in_flight_, sure_to_finish)))) {
    if (changed_.wait_for(lock, kPatience) == std::cv_status::timeout) {
      gave_up_ = true;
      failure_ = kOutOfPatience;
    }
  }
}

void Journal::drain_reads() {
  wait_until(
      [&] { return !busy_ && jobs_.empty() && std::ranges::none_of(in_flight_, has_reads); });
}

bool Journal::close() {
  if (closed_) return true;
  drain();
  {
    const std::lock_guard lock(mutex_);
    if (!gave_up_ && (busy_ || std::ranges::any_of(in_flight_, has_reads))) return false;
  }
  write(steps::End{});
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return jobs_.empty() && !busy_; });
  closed_ = true;
  spool_.reset();
  std::error_code error;
  std::filesystem::rename(unfinished(path_), path_, error);
  if (error) log_line(text("cannot rename the spool to {}: {}", path_.string(), error.message()));
  return true;
}

bool Journal::idle() {
  const std::lock_guard lock(mutex_);
  return in_flight_.empty() && !busy_;
}

std::string Journal::failure() {
  const std::lock_guard lock(mutex_);
  return failure_;
}

void Journal::run() {
  std::unique_lock lock(mutex_);
  const auto unlocked = [&](auto work) {
    busy_ = true;
    lock.unlock();
    try {
      work();
      if (spool_) spool_->flush();
    } catch (const std::exception& error) {
      fail(error.what());
    }
    lock.lock();
    busy_ = false;
    changed_.notify_all();
  };
  const auto is_done = [](const InFlight& work) {
    return work.fence->GetCompletedValue() >= work.value;
  };

  while (!stopping_) {
    if (!jobs_.empty()) {
      const std::deque<Job> jobs = std::exchange(jobs_, {});
      job_bytes_ = 0;
      unlocked([&] {
        for (const Job& job : jobs) store(job.kind, job.bytes, job.copy);
      });
    } else if (in_flight_.empty()) {
      changed_.wait(lock);
    } else if (auto done = std::ranges::find_if(in_flight_, is_done); done != in_flight_.end()) {
      std::list<InFlight> taken;
      taken.splice(taken.end(), in_flight_, done);
      unlocked([&] {
        InFlight work = std::move(taken.front());
        read_back(work, work.fence->GetCompletedValue() == UINT64_MAX);
      });
    } else {
      // Only this thread takes work off the list.
      auto next = std::ranges::find_if(in_flight_, sure_to_finish);
      if (next == in_flight_.end()) next = in_flight_.begin();
      lock.unlock();
      wait_for_fence(next->fence.get(), next->value, 20ms);
      lock.lock();
    }
  }
}

void Journal::store(uint32_t kind, ByteView bytes, const std::optional<Copy>& copy) {
  if (!spool_) return;
  const Hash hash = hash_bytes(bytes);
  if (kind != kBlobChunk) return spool_->append(kind, hash, bytes);
  // A resource has many checkpoints, of which each may change little of it.
  if (copy && is_checkpoint(copy->kind)) {
    spool_->append_in_pieces(hash, bytes);
  } else {
    spool_->append_blob(hash, bytes);
  }
  if (copy) store({is_checkpoint(copy->kind), copy->id, hash});
}

void Journal::read_back(InFlight& work, bool device_lost) {
  const Transfers* transfers = work.batch.transfers.get();
  for (const auto& [copy, index] : work.batch.reads) {
    if (copy.kind == CopyKind::Kept) {
      if (!device_lost) work.promises.at(copy.id).set_value(keep_bytes(transfers->bytes(index)));
      continue;
    }
    try {
      if (device_lost) runtime_failed("the device was removed before the copy ran");
      transfers->show(index, [&](ByteView bytes) { store(kBlobChunk, bytes, copy); });
    } catch (const Error& error) {
      if (error.code() != ExitCode::RuntimeFailed) throw;  // The spool cannot be written.
      store({is_checkpoint(copy.kind), copy.id, {}, error.what()});
    }
  }
}

void Journal::fail(const std::string& why) {
  spool_.reset();
  const std::lock_guard lock(mutex_);
  failure_ = why;
}

}  // namespace fp::record

#include "d3d12/record/journal.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/log.h"
#include "d3d12/record/object.h"

namespace fp::record {
namespace {

using namespace std::chrono_literals;

std::filesystem::path unfinished(std::filesystem::path path) { return path += ".part"; }

bool sure_to_finish(const InFlight& work) {
  return !work.queue || !work.queue->as<Queue>()->blocked;
}

bool has_reads(const InFlight& work) { return !work.batch.reads.empty(); }

void add_read(SpoolChunks& out, const Transfers& transfers, const Batch::Read& read,
              bool device_lost) {
  const Copy& copy = read.copy;
  if (copy.kind == CopyKind::Kept) return;
  try {
    if (device_lost) runtime_failed("the device was removed before the copy ran");
    transfers.show(read.index, [&](ByteView bytes) { add_data(out, copy.kind, copy.id, bytes); });
  } catch (const Error& error) {
    add_step(out, steps::Data{is_checkpoint(copy.kind), copy.id, {}, error.what()});
  }
}

}  // namespace

Journal::Journal(std::filesystem::path path) : path_(std::move(path)) {
  if (!path_.empty()) {
    spool_.emplace(unfinished(path_), [this] {
      const std::lock_guard lock(mutex_);
      changed_.notify_all();
    });
  }
  thread_ = std::thread([this] { run(); });
}

Journal::~Journal() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  added_.notify_one();
  thread_.join();
}

void Journal::write_data(const Copy& copy, Bytes bytes) {
  const uint64_t size = bytes.size();
  write_later([copy, bytes = std::move(bytes)](
                  SpoolChunks& out) { add_data(out, copy.kind, copy.id, bytes); },
              size);
}

void Journal::write_failure(const Copy& copy, std::string why) {
  write(steps::Data{is_checkpoint(copy.kind), copy.id, {}, std::move(why)});
}

void Journal::collect(InFlight work) {
  const std::lock_guard lock(mutex_);
  in_flight_.push_back(std::move(work));
  added_.notify_one();
}

void Journal::with_spool(const std::function<void(SpoolWriter&)>& work) {
  wait_until([&] { return !is_busy(); });
  if (spool_) spool_->with_spool(work);
}

void Journal::wait_until(const std::function<bool()>& enough) {
  std::unique_lock lock(mutex_);
  while (!enough() &&
         (is_busy() || (!gave_up_ && std::ranges::any_of(in_flight_, sure_to_finish)))) {
    if (changed_.wait_for(lock, kPatience) == std::cv_status::timeout) {
      gave_up_ = true;
      failure_ = kOutOfPatience;
    }
  }
}

void Journal::drain_reads() {
  wait_until([&] { return !is_busy() && std::ranges::none_of(in_flight_, has_reads); });
}

bool Journal::close() {
  if (closed_) return true;
  drain();
  {
    const std::lock_guard lock(mutex_);
    if (!gave_up_ && (collecting_ || std::ranges::any_of(in_flight_, has_reads))) return false;
  }
  write(steps::End{});
  closed_ = true;
  if (spool_) spool_->close();
  std::error_code error;
  std::filesystem::rename(unfinished(path_), path_, error);
  if (error) log_line(text("cannot rename the spool to {}: {}", path_.string(), error.message()));
  return true;
}

bool Journal::idle() {
  const std::lock_guard lock(mutex_);
  return in_flight_.empty() && !is_busy();
}

std::string Journal::failure() {
  const std::lock_guard lock(mutex_);
  return failure_.empty() && spool_ ? spool_->failure() : failure_;
}

void Journal::run() {
  const auto is_done = [](const InFlight& work) {
    return work.fence->GetCompletedValue() >= work.value;
  };
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    if (in_flight_.empty()) {
      added_.wait(lock);
    } else if (auto done = std::ranges::find_if(in_flight_, is_done); done != in_flight_.end()) {
      std::list<InFlight> taken;
      taken.splice(taken.end(), in_flight_, done);
      collecting_ = true;
      lock.unlock();
      std::string failure;
      try {
        const auto work = std::make_shared<InFlight>(std::move(taken.front()));
        read_back(work, work->fence->GetCompletedValue() == UINT64_MAX);
      } catch (const std::exception& error) {
        failure = error.what();
      }
      taken.clear();
      lock.lock();
      if (!failure.empty()) failure_ = std::move(failure);
      collecting_ = false;
      changed_.notify_all();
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

// The batch's memory is free again once the last of its parts is made.
void Journal::read_back(const std::shared_ptr<InFlight>& work, bool device_lost) {
  for (const auto& each : work->when_done) {
    if (!device_lost) each();
  }
  std::span<const Batch::Read> reads = work->batch.reads;
  for (const auto& [copy, index] : reads) {
    if (copy.kind == CopyKind::Kept && !device_lost)
      work->promises.at(copy.id).set_value(keep_bytes(work->batch.transfers->bytes(index)));
  }
  while (!reads.empty()) {
    size_t count = 1;
    uint64_t bytes = reads[0].copy.staging;
    for (; count < reads.size() && bytes + reads[count].copy.staging <= kUsualPart; ++count)
      bytes += reads[count].copy.staging;
    auto add_all = [work, part = reads.first(count), device_lost](SpoolChunks& out) {
      for (const Batch::Read& read : part) add_read(out, *work->batch.transfers, read, device_lost);
    };
    write_later(std::move(add_all), bytes);
    reads = reads.subspan(count);
  }
}

}  // namespace fp::record

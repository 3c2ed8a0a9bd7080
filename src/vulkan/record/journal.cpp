#include "vulkan/record/journal.h"

#include "base/log.h"

namespace fp::vk {
namespace {

std::filesystem::path while_unfinished(std::filesystem::path path) { return path += ".part"; }

void add_read(SpoolChunks& out, const Batch::Read& read) {
  const Copy& copy = read.copy;
  if (!read.failure.empty())
    return record::add_step(out, steps::Data{is_checkpoint(copy.kind), copy.id, {}, read.failure});
  Batch::show(read, [&](ByteView bytes) { record::add_data(out, copy.kind, copy.id, bytes); });
}

}  // namespace

Journal::Journal(std::filesystem::path path)
    : path_(std::move(path)),
      spool_(while_unfinished(path_), [] {}),
      thread_(std::bind_front(&Journal::run, this)) {}

void Journal::post(std::shared_ptr<Batch> after, Job job) {
  const std::lock_guard lock(mutex_);
  posted_.push_back({std::move(after), std::move(job)});
  changed_.notify_all();
}

void Journal::write(StepList steps) {
  if (steps.empty()) return;
  post(nullptr, [this, steps = std::move(steps)]() mutable {
    const uint64_t size = steps.size();
    spool_.make_later(size, [steps = std::move(steps)](SpoolChunks& out) { steps.write(out); });
  });
}

// The batch's memory is free again once the last of its parts is made.
void Journal::write_reads(const std::shared_ptr<Batch>& batch) {
  const std::deque<Batch::Read>& reads = batch->reads;
  for (size_t first = 0, end = 0; first < reads.size(); first = end) {
    uint64_t bytes = reads[end++].staged.size;
    for (; end < reads.size() && bytes + reads[end].staged.size <= record::kUsualPart; ++end)
      bytes += reads[end].staged.size;
    spool_.make_later(bytes, [batch, first, end](SpoolChunks& out) {
      for (size_t i = first; i < end; ++i) add_read(out, batch->reads[i]);
    });
  }
}

void Journal::run(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return !posted_.empty(); }) && !stop.stop_requested()) {
    Posted& next = posted_.front();
    lock.unlock();
    const VkResult result =
        next.after ? next.after->wait(std::chrono::milliseconds(100)) : VK_SUCCESS;
    std::string failure;
    if (result != VK_TIMEOUT) {
      for (size_t i = 0; result < 0 && i < next.after->reads.size(); ++i)
        next.after->reads[i].failure = "the device was lost before the copy ran";
      try {
        next.job();
      } catch (const std::exception& error) {
        failure = error.what();
      }
      next = {};
    }
    lock.lock();
    if (result == VK_TIMEOUT) continue;
    if (!failure.empty()) failure_ = std::move(failure);
    posted_.pop_front();
    ++done_;
    changed_.notify_all();
  }
}

bool Journal::drain(std::chrono::seconds patience) {
  {
    std::unique_lock lock(mutex_);
    while (!posted_.empty()) {
      if (!changed_.wait_for(lock, patience, [&, before = done_] { return done_ != before; }))
        return false;
    }
  }
  spool_.with_spool([](SpoolWriter&) {});
  return true;
}

void Journal::close(std::chrono::seconds patience) {
  if (drain(patience))
    spool_.make_now(0, [](SpoolChunks& out) { record::add_step(out, steps::End{}); });
  spool_.close();
  std::error_code error;
  std::filesystem::rename(while_unfinished(path_), path_, error);
  if (error) log_line(text("cannot rename the spool to {}: {}", path_.string(), error.message()));
}

std::string Journal::failure() {
  const std::lock_guard lock(mutex_);
  return failure_.empty() ? spool_.failure() : failure_;
}

}  // namespace fp::vk

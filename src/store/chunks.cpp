#include "store/chunks.h"

#include <zstd.h>

#include <algorithm>
#include <memory>

#include "base/error.h"

namespace fp {
namespace {

constexpr int kLevel = 1;

Bytes compressed(ZSTD_CCtx* context, ByteView chunk) {
  if (!context) throw std::bad_alloc();
  Bytes result(ZSTD_compressBound(chunk.size()));
  const size_t size =
      ZSTD_compressCCtx(context, result.data(), result.size(), chunk.data(), chunk.size(), kLevel);
  if (ZSTD_isError(size)) runtime_failed("compression failed: {}", ZSTD_getErrorName(size));
  result.resize(size);
  return result;
}

}  // namespace

ChunkCompressor::ChunkCompressor() {
  for (unsigned left = std::max(std::thread::hardware_concurrency(), 1U); left > 0; --left) {
    threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
  }
}

std::future<Bytes> ChunkCompressor::compress(ByteView chunk) {
  Job job{.chunk = {chunk.begin(), chunk.end()}};
  std::future<Bytes> result = job.result.get_future();
  {
    const std::lock_guard lock(mutex_);
    jobs_.push_back(std::move(job));
  }
  job_added_.notify_one();
  return result;
}

void ChunkCompressor::work(const std::stop_token& stop) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx);
  std::unique_lock lock(mutex_);
  while (job_added_.wait(lock, stop, [&] { return !jobs_.empty(); })) {
    Job job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    try {
      job.result.set_value(compressed(context.get(), job.chunk));
    } catch (...) {
      job.result.set_exception(std::current_exception());
    }
    lock.lock();
  }
}

std::array<uint64_t, 2> stored_hash(Hash hash) {
  return {std::byteswap(hash.high), std::byteswap(hash.low)};
}

bool decompress_chunk(ByteView compressed, std::span<uint8_t> chunk) {
  return ZSTD_decompress(chunk.data(), chunk.size(), compressed.data(), compressed.size()) ==
         chunk.size();
}

}  // namespace fp

// The pieces that blobs are cut into, and their compression.
#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

#include <array>
#include "base/hash.h"

namespace fp {

constexpr size_t kChunkBytes = size_t{256} * 1024;

// Compresses on every core.
class ChunkCompressor {
 public:
  ChunkCompressor();

  // Copies `chunk`. The caller bounds memory by how many results it leaves waiting.
  std::future<Bytes> compress(ByteView chunk);

  size_t threads() const { return threads_.size(); }

 private:
  struct Job {
    Bytes chunk;
    std::promise<Bytes> result;
  };

  void work(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any job_added_;
  std::deque<Job> jobs_;
  std::vector<std::jthread> threads_;  // Last, so that they end before the rest is destroyed.
};

// As `chunks.hash` has it.
std::array<uint64_t, 2> stored_hash(Hash hash);

// False unless `compressed` is valid and fills `chunk` exactly.
bool decompress_chunk(ByteView compressed, std::span<uint8_t> chunk);

}  // namespace fp

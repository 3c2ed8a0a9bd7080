// Fills the tables `blobs` and `chunks`. Blobs are fetched, hashed and compressed on all cores, and
// written in the order in which they were asked for, so the same input always gives the same file.
#pragma once

#include <unordered_map>

#include "base/thread_pool.h"
#include "store/chunks.h"
#include "store/database.h"

namespace fp {

// Serves one thread at a time.
class BlobWriter {
 public:
  // `hash` is that of `bytes`. A blob that is there already is left alone.
  using Take = std::function<void(Hash hash, ByteView bytes)>;
  using Source = std::move_only_function<void(const Take&)>;

  // `file` is the database's.
  BlobWriter(const Database& database, std::filesystem::path file);

  // `source` runs on another thread, and gives blobs of about so many bytes. What it throws comes
  // out of this or a later call.
  void add(uint64_t bytes, Source source);
  void add(Bytes blob);
  // Writes the rest. No blob may be added after this.
  void finish();
  // Waits until the disk has what it was asked to take meanwhile.
  void end_flush();

 private:
  struct PackedChunk {
    Hash hash;
    size_t size = 0;
  };
  struct PackedBlob {
    Hash hash;
    uint64_t size = 0;
    std::vector<PackedChunk> chunks;
  };
  struct Waiting {
    uint64_t bytes = 0;
    std::future<std::vector<PackedBlob>> blobs;
  };
  struct BlobRow {
    uint64_t size = 0;
    std::vector<int64_t> chunks;
  };

  PackedBlob pack(Hash hash, ByteView bytes);
  void compress(Hash hash, ByteView chunk);
  void write_oldest();
  int64_t chunk_id(const PackedChunk& chunk);
  void flush_behind();

  const Database& database_;
  std::filesystem::path file_;
  Statement insert_chunk_;
  std::unordered_map<Hash, BlobRow> blobs_;
  std::unordered_map<Hash, int64_t> chunk_ids_;
  std::vector<Bytes> written_;
  std::deque<Waiting> waiting_;
  uint64_t waiting_bytes_ = 0;
  uint64_t unflushed_ = 0;
  std::future<std::error_code> flushing_;

  std::mutex mutex_;                                         // Over these two.
  std::unordered_map<Hash, std::future<Bytes>> compressed_;  // By the first thread that met each.
  std::vector<ChunkCompressor> compressors_;
  ThreadPool threads_;  // Last, so that its jobs end before the rest is destroyed.
};

}  // namespace fp

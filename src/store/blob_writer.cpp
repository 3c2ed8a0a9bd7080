#include "store/blob_writer.h"

#include <algorithm>

#include "base/disk.h"
#include "base/error.h"
#include "format/spool.h"

namespace fp {
namespace {

constexpr uint64_t kMostWaitingBytes = 96 * kMiB;
constexpr size_t kChunksForOneThread = 16;
constexpr uint64_t kBetweenFlushes = 64 * kMiB;

}  // namespace

// The threads that feed SQLite must not wait for a core.
BlobWriter::BlobWriter(const Database& database, std::filesystem::path file)
    : database_(database),
      file_(std::move(file)),
      insert_chunk_(
          database.prepare("INSERT INTO chunks (id, hash, size, data) VALUES (?, ?, ?, ?)")),
      threads_(core_count() - core_count() / 8) {}

void BlobWriter::add(uint64_t bytes, Source source) {
  while (!waiting_.empty() && waiting_bytes_ + bytes > kMostWaitingBytes) write_oldest();
  waiting_bytes_ += bytes;
  waiting_.push_back({bytes, threads_.start([this, source = std::move(source)]() mutable {
                        std::vector<PackedBlob> blobs;
                        source([&](Hash hash, ByteView all) { blobs.push_back(pack(hash, all)); });
                        return blobs;
                      })});
}

void BlobWriter::add(Bytes blob) {
  const uint64_t size = blob.size();
  add(size, [blob = std::move(blob)](const Take& take) { take(hash_bytes(blob), blob); });
}

BlobWriter::PackedBlob BlobWriter::pack(Hash hash, ByteView bytes) {
  if (bytes.size() > kLargestBlob)
    bad_input("a run of {} bytes cannot be stored: the most is {}", bytes.size(), kLargestBlob);
  PackedBlob blob{hash, bytes.size(),
                  std::vector<PackedChunk>((bytes.size() + kChunkBytes - 1) / kChunkBytes)};
  const size_t count = blob.chunks.size();
  threads_.for_each((count + kChunksForOneThread - 1) / kChunksForOneThread, [&](size_t part) {
    for (size_t i = part * kChunksForOneThread;
         i < std::min(count, (part + 1) * kChunksForOneThread); ++i) {
      const ByteView chunk =
          bytes.subspan(i * kChunkBytes, std::min(kChunkBytes, bytes.size() - i * kChunkBytes));
      blob.chunks[i] = {count == 1 ? hash : hash_bytes(chunk), chunk.size()};
      compress(blob.chunks[i].hash, chunk);
    }
  });
  return blob;
}

void BlobWriter::compress(Hash hash, ByteView chunk) {
  std::unique_lock lock(mutex_);
  if (compressors_.empty()) compressors_.emplace_back();
  const auto [entry, is_new] = compressed_.try_emplace(hash);
  if (!is_new) return;
  ChunkCompressor compressor = std::move(compressors_.back());
  compressors_.pop_back();
  std::packaged_task<Bytes()> task([&] { return compressor.compress(chunk); });
  entry->second = task.get_future();
  lock.unlock();
  task();
  lock.lock();
  compressors_.push_back(std::move(compressor));
}

void BlobWriter::write_oldest() {
  Waiting oldest = std::move(waiting_.front());
  waiting_.pop_front();
  waiting_bytes_ -= oldest.bytes;
  for (const PackedBlob& blob : oldest.blobs.get()) {
    const auto [row, is_new] = blobs_.try_emplace(blob.hash, blob.size);
    if (!is_new) continue;
    for (const PackedChunk& chunk : blob.chunks) row->second.chunks.push_back(chunk_id(chunk));
  }
  // Giving memory back takes a good part of the time that storing it does.
  threads_.post([unneeded = std::exchange(written_, {})] {});
  flush_behind();
}

int64_t BlobWriter::chunk_id(const PackedChunk& chunk) {
  const auto [entry, is_new] = chunk_ids_.try_emplace(chunk.hash, std::ssize(chunk_ids_) + 1);
  if (!is_new) return entry->second;
  std::unique_lock lock(mutex_);
  std::future<Bytes> coming = std::move(compressed_.at(chunk.hash));
  lock.unlock();
  const Bytes& data = written_.emplace_back(coming.get());
  const std::array hash = stored_hash(chunk.hash);
  insert_chunk_.run(entry->second, view_bytes(&hash, sizeof hash), chunk.size,
                    Lent<ByteView>{data});
  unflushed_ += data.size();
  return entry->second;
}

// The file must be on the disk before it gets its name, which then takes little more time.
void BlobWriter::flush_behind() {
  if (unflushed_ < kBetweenFlushes) return;
  if (flushing_.valid() && flushing_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
    return;
  end_flush();
  unflushed_ = 0;
  flushing_ = std::async(std::launch::async, flush_to_disk, file_);
}

void BlobWriter::end_flush() {
  if (const std::error_code error = flushing_.valid() ? flushing_.get() : std::error_code())
    bad_input("cannot write {}: {}", file_.string(), error.message());
}

void BlobWriter::finish() {
  while (!waiting_.empty()) write_oldest();
  std::vector<Hash> hashes;
  hashes.reserve(blobs_.size());
  for (const auto& [hash, row] : blobs_) hashes.push_back(hash);
  std::ranges::sort(hashes);
  Statement insert = database_.prepare("INSERT INTO blobs (hash, size, chunks) VALUES (?, ?, ?)");
  for (const Hash hash : hashes) {
    const auto& [size, chunks] = blobs_.at(hash);
    insert.run(to_hex(hash), size, view_bytes(chunks.data(), chunks.size() * sizeof(int64_t)));
  }
  blobs_.clear();
}

}  // namespace fp

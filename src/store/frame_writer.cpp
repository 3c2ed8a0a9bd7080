#include "store/frame_writer.h"

#include <bit>
#include <unordered_map>
#include <unordered_set>

#include "base/error.h"
#include "format/byte_stream.h"
#include "format/spool.h"
#include "store/chunks.h"
#include "store/frame_file.h"
#include "store/schema_text.h"
#include "store/staged_file.h"
#include "store/stored_blob.h"

namespace fp {
namespace {

constexpr size_t kWaitingChunksPerThread = 4;

// Fills the tables `blobs` and `chunks`. Chunks are written in order, so the same input always
// gives the same file.
class BlobWriter {
 public:
  explicit BlobWriter(const Database& database)
      : insert_blob_(database.prepare("INSERT INTO blobs (hash, size, chunks) VALUES (?, ?, ?)")),
        insert_chunk_(
            database.prepare("INSERT INTO chunks (id, hash, size, data) VALUES (?, ?, ?, ?)")) {}

  void add(Hash hash, ByteView bytes) {
    if (blobs_.contains(hash)) return;
    if (bytes.size() > kLargestBlob) {
      bad_input("a run of {} bytes cannot be stored: the most is {}", bytes.size(), kLargestBlob);
    }
    ByteWriter ids;
    for (size_t start = 0; start < bytes.size(); start += kChunkBytes) {
      const ByteView chunk = bytes.subspan(start, std::min(kChunkBytes, bytes.size() - start));
      ids.put(chunk_id(chunk.size() == bytes.size() ? hash : hash_bytes(chunk), chunk));
    }
    insert_blob_.run(to_hex(hash), bytes.size(), ids.view());
    blobs_.insert(hash);
  }

  bool has(Hash hash) const { return blobs_.contains(hash); }
  void finish() { write_until(0); }

 private:
  struct WaitingChunk {
    int64_t id;
    Hash hash;
    size_t size;
    std::future<Bytes> data;
  };

  int64_t chunk_id(Hash hash, ByteView chunk) {
    const auto [entry, is_new] = chunk_ids_.try_emplace(hash, std::ssize(chunk_ids_) + 1);
    if (is_new) {
      waiting_.emplace_back(entry->second, hash, chunk.size(), compressor_.compress(chunk));
      write_until(kWaitingChunksPerThread * compressor_.threads());
    }
    return entry->second;
  }

  void write_until(size_t left_waiting) {
    for (; waiting_.size() > left_waiting; waiting_.pop_front()) {
      WaitingChunk& chunk = waiting_.front();
      const uint64_t big_endian[] = {std::byteswap(chunk.hash.high), std::byteswap(chunk.hash.low)};
      insert_chunk_.run(chunk.id, view_bytes(big_endian, sizeof big_endian), chunk.size,
                        chunk.data.get());
    }
  }

  Statement insert_blob_;
  Statement insert_chunk_;
  std::unordered_set<Hash> blobs_;
  std::unordered_map<Hash, int64_t> chunk_ids_;
  ChunkCompressor compressor_;
  std::deque<WaitingChunk> waiting_;
};

}  // namespace

struct FrameWriter::State {
  explicit State(const std::filesystem::path& path) : file(path) {}

  StagedFile file;
  std::unique_ptr<Database> database;
  std::unique_ptr<BlobWriter> blobs;
};

void check_writable(const std::filesystem::path& path) {
  const StagedFile trial(path);
  remove_abandoned_files(trial.temporary().parent_path());
}

FrameWriter::FrameWriter(const std::filesystem::path& path)
    : state_(std::make_unique<State>(path)) {
  state_->database =
      std::make_unique<Database>(state_->file.temporary(), Database::Mode::Create, path.string());
  // No journal is needed, since a file that is not finished is thrown away.
  state_->database->execute(text(
      "PRAGMA page_size = 8192; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
      "PRAGMA cache_size = -32768; PRAGMA application_id = {}; PRAGMA user_version = {}; BEGIN;",
      kApplicationId, kFormatVersion));
  state_->database->execute(kSchemaText);
  state_->blobs = std::make_unique<BlobWriter>(*state_->database);
}

FrameWriter::~FrameWriter() = default;

Statement FrameWriter::prepare(std::string_view sql) const {
  return state_->database->prepare(sql);
}

void FrameWriter::set_meta(std::string_view key, std::string_view value) {
  prepare("INSERT OR REPLACE INTO meta (key, value) VALUES (?, ?)").run(key, value);
}

void FrameWriter::add_blob(Hash hash, ByteView bytes) { state_->blobs->add(hash, bytes); }

std::optional<Bytes> FrameWriter::blob(Hash hash) {
  if (!state_->blobs->has(hash)) return std::nullopt;
  state_->blobs->finish();
  return stored_blob(*state_->database, state_->file.temporary().string(), hash);
}

void FrameWriter::commit() {
  state_->blobs->finish();
  state_->blobs.reset();
  state_->database->execute("COMMIT");
  state_->database.reset();
  state_->file.commit();
}

}  // namespace fp

#include "store/frame_writer.h"

#include <algorithm>
#include <bit>
#include <unordered_map>
#include <unordered_set>

#include "base/error.h"
#include "format/byte_stream.h"
#include "format/spool.h"
#include "store/checked_pages.h"
#include "store/chunks.h"
#include "store/file_header.h"
#include "store/identity.h"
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
      const std::array hash = stored_hash(chunk.hash);
      insert_chunk_.run(chunk.id, view_bytes(&hash, sizeof hash), chunk.size, chunk.data.get());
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

struct FrameWriter::NewFile {
  explicit NewFile(const std::filesystem::path& path)
      : file(path),
        database(std::in_place, file_uri(file.temporary(), Pages::Checked), path.string(),
                 Threads::One) {
    make_room_for_checksums(*database);
    // No journal is needed, since a file that is not finished is thrown away.
    database->execute(
        text("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -32768;"
             "BEGIN; PRAGMA application_id = {}; PRAGMA user_version = {};",
             kApplicationId, kFormatVersion));
    database->execute(kSchemaText);
    blobs.emplace(*database);
  }

  StagedFile file;
  std::optional<Database> database;
  std::optional<BlobWriter> blobs;
};

void check_writable(const std::filesystem::path& path) {
  const StagedFile trial(path);
  remove_abandoned_files(trial.temporary().parent_path());
}

FrameWriter::FrameWriter(const std::filesystem::path& path)
    : new_file_(std::make_unique<NewFile>(path)),
      database_(*new_file_->database),
      name_(path.string()) {}

FrameWriter::FrameWriter(const Database& database, std::string name)
    : database_(database), name_(std::move(name)) {}

FrameWriter::~FrameWriter() = default;

Statement FrameWriter::prepare(std::string_view sql) const { return database_.prepare(sql); }

Statement& FrameWriter::inserter(const char* into, size_t columns) {
  if (const auto known = inserters_.find(into); known != inserters_.end()) return known->second;
  const std::string sql =
      text("INSERT {} VALUES ({})", into, joined(std::vector<std::string>(columns, "?"), ","));
  return inserters_.emplace(into, prepare(sql)).first->second;
}

void FrameWriter::set_meta(std::string_view key, std::string_view value) {
  insert("OR REPLACE INTO meta", key, value);
}

void FrameWriter::add_blob(Hash hash, ByteView bytes) { new_file_->blobs->add(hash, bytes); }

std::optional<Bytes> FrameWriter::blob(Hash hash) {
  if (!prepare("SELECT 1 FROM blobs WHERE hash = ?").with(to_hex(hash)).step()) return std::nullopt;
  if (new_file_) new_file_->blobs->finish();
  return stored_blob(database_, name_, hash);
}

void FrameWriter::commit() {
  new_file_->blobs->finish();
  new_file_->blobs.reset();
  set_meta(kIdentityKey, to_hex(work_out_identity(database_)));
  database_.execute("COMMIT");
  inserters_.clear();
  new_file_->database.reset();
  new_file_->file.commit();
}

}  // namespace fp

// The file that a program's capture is appended to. It is valid up to its last whole chunk.
#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <unordered_set>

#include "base/hash.h"
#include "format/byte_stream.h"

namespace fp {

// Of spools and of .frame files.
constexpr uint32_t kFormatVersion = 2;

// The kinds from 1 up are the steps of the captured API.
constexpr uint32_t kBlobChunk = 0;
constexpr uint64_t kLargestBlob = kMiB * 1024 * 16;

// Chunks as they will stand in a spool. Hashing them is most of the work, which any thread can do.
class SpoolChunks {
 public:
  void add(uint32_t kind, ByteView bytes) { put(kind, bytes); }
  // It is left out if the spool has it.
  Hash add_blob(ByteView bytes);
  // The same for one that may be much like an earlier one: only its new pieces are written.
  Hash add_blob_in_pieces(ByteView bytes);

  size_t size() const { return bytes_.size(); }
  void reserve(size_t more) { bytes_.reserve(more); }
  // It keeps its memory.
  void clear();

 private:
  friend class SpoolWriter;
  // A chunk that the spool may have.
  struct Shared {
    size_t first = 0;
    size_t end = 0;
    Hash blob;
    std::optional<Hash> piece;
  };

  Hash put(uint32_t kind, ByteView bytes);

  ByteWriter bytes_;
  std::vector<Shared> shared_;
};

// Failure throws an Error that names the file.
class SpoolWriter {
 public:
  explicit SpoolWriter(const std::filesystem::path& path);

  // `hash` is that of `bytes`.
  void append(uint32_t kind, Hash hash, ByteView bytes);
  // A blob, unless the spool has it.
  void append_blob(Hash hash, ByteView bytes);
  void append(const SpoolChunks& chunks);
  // What follows does not rely on any blob or piece that came before.
  void forget_blobs();
  // Hands all to the operating system, so that it outlives the process.
  void flush();
  // Puts all on the disk, so that it outlives the machine's crash too.
  void sync();

  // Where the next chunk goes, counting the bytes that were dropped.
  uint64_t position() const { return position_; }
  // The chunks before this position are not needed. They go once they outweigh the rest.
  void may_drop_before(uint64_t position);

 private:
  void write(ByteView bytes);
  void check() const;

  std::filesystem::path path_;
  std::ofstream file_;
  uint64_t position_ = 0;
  uint64_t dropped_ = 0;
  std::unordered_set<Hash> blobs_;
  std::unordered_set<Hash> pieces_;
};

}  // namespace fp

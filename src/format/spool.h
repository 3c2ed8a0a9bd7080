// The file that a program's capture is appended to. It is valid up to its last whole chunk.
#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "base/hash.h"

namespace fp {

// Of spools and of .frame files.
constexpr uint32_t kFormatVersion = 2;

// The kinds from 1 up are the steps of the captured API.
constexpr uint32_t kBlobChunk = 0;
constexpr uint64_t kLargestBlob = kMiB * 1024 * 16;

struct Chunk {
  uint32_t kind = 0;
  Hash hash;
  Bytes bytes;
};

// Failure throws an Error that names the file.
class SpoolWriter {
 public:
  explicit SpoolWriter(const std::filesystem::path& path);

  // `hash` is that of `bytes`.
  void append(uint32_t kind, Hash hash, ByteView bytes);
  // A blob, unless the spool has it.
  void append_blob(Hash hash, ByteView bytes);
  // The same for one that may be much like an earlier one: only its new pieces are written.
  void append_in_pieces(Hash hash, ByteView bytes);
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

class SpoolReader {
 public:
  // Throws an Error if the file is no spool.
  explicit SpoolReader(const std::filesystem::path& path);

  uint32_t format() const { return format_; }

  // Empty at the end, and from the first chunk on that is cut short or damaged. A blob that was
  // written in pieces comes whole.
  std::optional<Chunk> next();
  // Once next() gave nothing: the bytes that follow the last whole chunk.
  uint64_t bytes_left() const { return left_; }

 private:
  struct Piece {
    std::streampos start;
    uint64_t size = 0;
  };

  std::optional<Chunk> next_as_written();
  std::optional<Chunk> joined(ByteView hashes);

  std::unordered_map<Hash, Piece> pieces_;
  std::ifstream file_;
  uint32_t format_ = 0;
  uint64_t left_ = 0;
};

}  // namespace fp

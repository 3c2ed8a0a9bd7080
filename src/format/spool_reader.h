// Reads a spool's chunks in order. Of a blob it only says where it lies, so that many can be read
// side by side.
#pragma once

#include <unordered_map>

#include "format/spool.h"

namespace fp {

struct SpooledBlob {
  struct Piece {
    std::streamoff start = 0;
    uint64_t size = 0;
  };

  Hash hash;
  uint64_t size = 0;
  std::vector<Piece> pieces;
  uint64_t start = 0;  // Of its first chunk. If it is damaged, the spool is whole up to there.
};

struct Chunk {
  uint32_t kind = 0;
  Bytes bytes;       // Of a step.
  SpooledBlob blob;  // Where its bytes lie.
};

class SpoolReader {
 public:
  // Throws an Error if the file is no spool. `damaged_from` is the start of a damaged blob.
  explicit SpoolReader(const std::filesystem::path& path, uint64_t damaged_from = UINT64_MAX);

  uint32_t format() const { return format_; }

  // Empty at the end, and from the first chunk on that is cut short or a damaged step.
  std::optional<Chunk> next();
  // Once next() gave nothing: the bytes that follow the last whole chunk.
  uint64_t bytes_left() const { return left_; }

 private:
  std::optional<Chunk> next_as_written();
  std::optional<Chunk> joined(ByteView hashes);

  std::unordered_map<Hash, SpooledBlob::Piece> pieces_;
  std::vector<char> buffer_ = std::vector<char>(1024);  // It is filled anew behind each blob.
  std::ifstream file_;
  uint64_t damaged_from_;
  uint32_t format_ = 0;
  uint64_t position_ = 0;
  uint64_t left_ = 0;
};

// Serves one thread.
class BlobReader {
 public:
  explicit BlobReader(const std::filesystem::path& spool) : file_(spool, std::ios::binary) {}

  // Empty if it is damaged. The bytes last until the next are read.
  std::optional<ByteView> read(const SpooledBlob& blob);

 private:
  std::ifstream file_;
  ByteWriter bytes_;
};

}  // namespace fp

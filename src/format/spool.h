// The file that a program's capture is appended to. It is valid up to its last whole chunk.
#pragma once

#include <filesystem>
#include <fstream>
#include <optional>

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
};

class SpoolReader {
 public:
  // Throws an Error if the file is no spool.
  explicit SpoolReader(const std::filesystem::path& path);

  uint32_t format() const { return format_; }

  // Empty at the end, and from the first chunk on that is cut short or damaged.
  std::optional<Chunk> next();
  // Once next() gave nothing: the bytes that follow the last whole chunk.
  uint64_t bytes_left() const { return left_; }

 private:
  std::ifstream file_;
  uint32_t format_ = 0;
  uint64_t left_ = 0;
};

}  // namespace fp

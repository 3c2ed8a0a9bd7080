// How a spool's bytes are laid out, for its writer and its reader.
#pragma once

#include <array>

#include "format/spool.h"

namespace fp::spool_layout {

struct FileHeader {
  std::array<char, 12> magic{'F', 'R', 'A', 'M', 'E', 'S', 'P', 'O', 'O', 'L', '\r', '\n'};
  uint32_t version = kFormatVersion;
};
static_assert(sizeof(FileHeader) == 16);

struct ChunkHeader {
  uint32_t check = 0;  // Of the rest of the header, so that a damaged size is never believed.
  uint32_t kind = 0;
  uint64_t size = 0;
  Hash hash;

  uint32_t expected_check() const {
    return static_cast<uint32_t>(hash_bytes(view_bytes(this, sizeof *this).subspan(4)).low);
  }
};
static_assert(sizeof(ChunkHeader) == 32);

// A piece of later blobs; and a blob as its hash, followed by those of its pieces.
constexpr uint32_t kPieceChunk = 0x10000;
constexpr uint32_t kJoinedChunk = 0x10001;
constexpr uint64_t kPieceBytes = kMiB / 4;
// A few bytes of a spool can stand for this many.
constexpr uint64_t kLargestJoinedBlob = 1024 * kMiB;

}  // namespace fp::spool_layout

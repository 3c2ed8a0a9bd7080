// The pieces that blobs are cut into, and their compression.
#pragma once

#include <array>
#include <memory>

#include "base/hash.h"

struct ZSTD_CCtx_s;

namespace fp {

constexpr size_t kChunkBytes = size_t{256} * 1024;

// Serves one thread at a time.
class ChunkCompressor {
 public:
  ChunkCompressor();

  Bytes compress(ByteView chunk);

 private:
  std::shared_ptr<ZSTD_CCtx_s> context_;
  Bytes room_;
};

// As `chunks.hash` has it.
std::array<uint64_t, 2> stored_hash(Hash hash);

// False unless `compressed` is valid and fills `chunk` exactly.
bool decompress_chunk(ByteView compressed, std::span<uint8_t> chunk);

}  // namespace fp

#include "store/chunks.h"

#include <zstd.h>

#include <bit>

#include "base/error.h"

namespace fp {
namespace {

constexpr int kLevel = 1;

}  // namespace

ChunkCompressor::ChunkCompressor()
    : context_(ZSTD_createCCtx(), ZSTD_freeCCtx), room_(ZSTD_compressBound(kChunkBytes)) {
  if (!context_) throw std::bad_alloc();
}

Bytes ChunkCompressor::compress(ByteView chunk) {
  const size_t size = ZSTD_compressCCtx(context_.get(), room_.data(), room_.size(), chunk.data(),
                                        chunk.size(), kLevel);
  if (ZSTD_isError(size)) runtime_failed("compression failed: {}", ZSTD_getErrorName(size));
  return {room_.data(), room_.data() + size};
}

std::array<uint64_t, 2> stored_hash(Hash hash) {
  return {std::byteswap(hash.high), std::byteswap(hash.low)};
}

bool decompress_chunk(ByteView compressed, std::span<uint8_t> chunk) {
  return ZSTD_decompress(chunk.data(), chunk.size(), compressed.data(), compressed.size()) ==
         chunk.size();
}

}  // namespace fp

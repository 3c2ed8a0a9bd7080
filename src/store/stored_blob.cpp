#include "store/stored_blob.h"

#include "base/error.h"
#include "format/byte_stream.h"
#include "format/spool.h"
#include "store/chunks.h"

namespace fp {

Bytes stored_blob(const Database& database, std::string_view name, Hash hash) {
  const std::string hex = to_hex(hash);
  const auto require = [&](bool holds, std::string_view fault) {
    if (!holds) file_is_damaged(name, text("blob {} {}", hex, fault));
  };

  Statement row = database.prepare("SELECT size, chunks FROM blobs WHERE hash = ?");
  require(row.with(hex).step(), "is missing");
  const uint64_t size = row.integer(0);
  ByteReader ids(row.bytes(1));
  require(size <= kLargestBlob, text("has {} bytes, and the limit is {}", size, kLargestBlob));
  require(ids.rest().size() == align_up(size, kChunkBytes) / kChunkBytes * sizeof(int64_t),
          "has the wrong size");

  Bytes bytes;
  bytes.reserve(size);
  Statement chunk = database.prepare("SELECT data FROM chunks WHERE id = ?");
  while (!ids.done()) {
    require(chunk.with(ids.get<int64_t>()).step(), "lacks a chunk");
    const size_t start = bytes.size();
    bytes.resize(std::min<uint64_t>(start + kChunkBytes, size));
    require(decompress_chunk(chunk.bytes(0), std::span(bytes).subspan(start)),
            "has a chunk that does not decompress");
  }
  require(hash_bytes(bytes) == hash, "does not match its hash");
  return bytes;
}

}  // namespace fp

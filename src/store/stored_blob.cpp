#include "store/stored_blob.h"

#include "base/error.h"
#include "format/byte_stream.h"
#include "format/spool.h"
#include "store/chunks.h"

namespace fp {
namespace {

class BlobReader {
 public:
  BlobReader(const Database& database, std::string_view name, std::string_view hex)
      : name_(name),
        hex_(hex),
        row_(database.prepare("SELECT size, chunks FROM blobs WHERE hash = ?")),
        chunk_(database.prepare("SELECT data, hash FROM chunks WHERE id = ?")) {
    require(row_.with(hex).step(), "is missing");
    require(size() <= kLargestBlob,
            text("has {} bytes, and the limit is {}", size(), kLargestBlob));
    require(row_.bytes(1).size() == align_up(size(), kChunkBytes) / kChunkBytes * sizeof(int64_t),
            "has the wrong size");
  }

  void require(bool holds, std::string_view fault) const {
    if (!holds) file_is_damaged(name_, text("blob {} {}", hex_, fault));
  }

  uint64_t size() const { return row_.integer(0); }

  // The whole chunks from the one that starts at `first`, until they reach `end`.
  Bytes read(uint64_t first, uint64_t end, bool checks_each) {
    Bytes bytes;
    bytes.reserve(std::min<uint64_t>(align_up(end, kChunkBytes), size()) - first);
    for (ByteReader ids(row_.bytes(1).subspan(first / kChunkBytes * sizeof(int64_t)));
         first + bytes.size() < end;) {
      require(chunk_.with(ids.get<int64_t>()).step(), "lacks a chunk");
      const size_t start = bytes.size();
      bytes.resize(std::min<uint64_t>(start + kChunkBytes, size() - first));
      const std::span own = std::span(bytes).subspan(start);
      require(decompress_chunk(chunk_.bytes(0), own), "has a chunk that does not decompress");
      if (!checks_each) continue;
      const std::array hash = stored_hash(hash_bytes(own));
      require(std::ranges::equal(view_bytes(&hash, sizeof hash), chunk_.bytes(1)),
              "does not match its hash");
    }
    return bytes;
  }

 private:
  std::string_view name_;
  std::string hex_;
  Statement row_, chunk_;
};

}  // namespace

Bytes stored_blob(const Database& database, std::string_view name, Hash hash) {
  BlobReader blob(database, name, to_hex(hash));
  Bytes bytes = blob.read(0, blob.size(), /*checks_each=*/false);
  blob.require(hash_bytes(bytes) == hash, "does not match its hash");
  return bytes;
}

uint64_t stored_blob_size(const Database& database, std::string_view name, std::string_view hex) {
  return BlobReader(database, name, hex).size();
}

Bytes stored_blob_part(const Database& database, std::string_view name, std::string_view hex,
                       uint64_t first, uint64_t size) {
  BlobReader blob(database, name, hex);
  blob.require(first <= blob.size() && size <= blob.size() - first, "has too few bytes");
  Bytes bytes = blob.read(first - first % kChunkBytes, first + size, /*checks_each=*/true);
  bytes.erase(bytes.begin(), bytes.begin() + static_cast<ptrdiff_t>(first % kChunkBytes));
  bytes.resize(size);
  return bytes;
}

}  // namespace fp

#include "format/spool.h"

#include <cerrno>
#include <cstring>

#include "base/disk.h"
#include "base/error.h"
#include "format/spool_layout.h"

namespace fp {
namespace {

using namespace spool_layout;

ChunkHeader header_of(uint32_t kind, Hash hash, uint64_t size) {
  ChunkHeader header{.kind = kind, .size = size, .hash = hash};
  header.check = header.expected_check();
  return header;
}

}  // namespace

Hash SpoolChunks::put(uint32_t kind, ByteView bytes) {
  uint8_t* const start = bytes_.extend(sizeof(ChunkHeader) + bytes.size());
  const std::span body(start + sizeof(ChunkHeader), bytes.size());
  std::ranges::copy(bytes, body.begin());
  const ChunkHeader header = header_of(kind, hash_bytes(body), body.size());
  std::memcpy(start, &header, sizeof header);
  return header.hash;
}

Hash SpoolChunks::add_blob(ByteView bytes) {
  const size_t first = size();
  const Hash hash = put(kBlobChunk, bytes);
  shared_.push_back({.first = first, .end = size(), .blob = hash});
  return hash;
}

Hash SpoolChunks::add_blob_in_pieces(ByteView bytes) {
  if (bytes.size() <= kPieceBytes || bytes.size() > kLargestJoinedBlob) return add_blob(bytes);
  const size_t count = (bytes.size() + kPieceBytes - 1) / kPieceBytes;
  bytes_.reserve(bytes.size() + (count + 1) * (sizeof(ChunkHeader) + sizeof(Hash)));
  std::vector<Hash> hashes{hash_bytes(bytes)};
  for (size_t start = 0; start < bytes.size(); start += kPieceBytes) {
    const size_t first = size();
    hashes.push_back(
        put(kPieceChunk, bytes.subspan(start, std::min(kPieceBytes, bytes.size() - start))));
    shared_.push_back({.first = first, .end = size(), .blob = hashes[0], .piece = hashes.back()});
  }
  const size_t first = size();
  put(kJoinedChunk, view_bytes(hashes.data(), hashes.size() * sizeof(Hash)));
  shared_.push_back({.first = first, .end = size(), .blob = hashes[0]});
  return hashes[0];
}

void SpoolChunks::clear() {
  bytes_.clear();
  shared_.clear();
}

SpoolWriter::SpoolWriter(const std::filesystem::path& path)
    : path_(path), file_(path, std::ios::binary) {
  const FileHeader header;
  write(view_bytes(&header, sizeof header));
  flush();
}

void SpoolWriter::append(uint32_t kind, Hash hash, ByteView bytes) {
  const ChunkHeader header = header_of(kind, hash, bytes.size());
  write(view_bytes(&header, sizeof header));
  write(bytes);
}

void SpoolWriter::append_blob(Hash hash, ByteView bytes) {
  if (blobs_.insert(hash).second) append(kBlobChunk, hash, bytes);
}

void SpoolWriter::append(const SpoolChunks& chunks) {
  const ByteView all = chunks.bytes_.view();
  size_t next = 0;
  for (const auto& [first, end, blob, piece] : chunks.shared_) {
    if (piece ? !blobs_.contains(blob) && pieces_.insert(*piece).second
              : blobs_.insert(blob).second)
      continue;
    write(all.subspan(next, first - next));
    next = end;
  }
  write(all.subspan(next));
}

void SpoolWriter::forget_blobs() {
  blobs_.clear();
  pieces_.clear();
}

void SpoolWriter::flush() {
  file_.flush();
  check();
}

void SpoolWriter::sync() {
  flush();
  if (const std::error_code error = flush_to_disk(path_)) {
    bad_input("cannot write {}: {}", path_.string(), error.message());
  }
}

void SpoolWriter::may_drop_before(uint64_t position) {
  const uint64_t unneeded = position - dropped_ - sizeof(FileHeader);
  if (unneeded <= position_ - position) return;
  const std::filesystem::path rest = std::filesystem::path(path_) += ".rest";
  file_.close();
  {
    SpoolWriter out(rest);
    std::ifstream in(path_, std::ios::binary);
    out.file_ << in.seekg(static_cast<std::streamoff>(position - dropped_)).rdbuf();
    out.flush();
  }
  if (const std::error_code error = flush_and_rename(rest, path_)) {
    bad_input("cannot replace {}: {}", path_.string(), error.message());
  }
  dropped_ += unneeded;
  file_.open(path_, std::ios::binary | std::ios::app);
  check();
}

void SpoolWriter::write(ByteView bytes) {
  position_ += bytes.size();
  // Windows' C library takes at most 2 GiB in one call.
  for (size_t done = 0; done < bytes.size(); done += 1024 * kMiB) {
    const auto size = std::min<uint64_t>(bytes.size() - done, 1024 * kMiB);
    file_.write(reinterpret_cast<const char*>(&bytes[done]), static_cast<std::streamsize>(size));
    check();
  }
}

void SpoolWriter::check() const {
  if (!file_) bad_input("cannot write {}: {}", path_.string(), std::strerror(errno));
}

}  // namespace fp

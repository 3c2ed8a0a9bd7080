#include "format/spool_reader.h"

#include <cerrno>
#include <cstring>

#include "base/error.h"
#include "format/spool_layout.h"

namespace fp {
namespace {

using namespace spool_layout;

bool read_into(std::ifstream& file, void* to, uint64_t size) {
  return static_cast<bool>(file.read(static_cast<char*>(to), static_cast<std::streamsize>(size)));
}

}  // namespace

std::optional<ByteView> BlobReader::read(const SpooledBlob& blob) {
  bytes_.clear();
  bytes_.reserve(blob.size);
  for (const auto [start, size] : blob.pieces) {
    if (!file_.seekg(start) || !read_into(file_, bytes_.extend(size), size)) return std::nullopt;
  }
  return hash_bytes(bytes_.view()) == blob.hash ? std::optional(bytes_.view()) : std::nullopt;
}

SpoolReader::SpoolReader(const std::filesystem::path& path, uint64_t damaged_from)
    : damaged_from_(damaged_from) {
  file_.rdbuf()->pubsetbuf(buffer_.data(), std::ssize(buffer_));
  file_.open(path, std::ios::binary);
  const int opening = errno;
  std::error_code error;
  left_ = std::filesystem::file_size(path, error);
  if (error) bad_input("cannot read {}: {}", path.string(), error.message());
  if (!file_) bad_input("cannot read {}: {}", path.string(), std::strerror(opening));
  FileHeader header;
  if (left_ < sizeof header) {
    bad_input("{} is {}: nothing of a capture reached it", path.string(),
              left_ == 0 ? "empty" : "truncated inside its header");
  }
  if (!read_into(file_, &header, sizeof header) || header.magic != FileHeader{}.magic) {
    bad_input("{} is not a Frameproof spool", path.string());
  }
  if (header.version == 0 || header.version > kFormatVersion) {
    bad_input("{} is a spool of version {}; seal it with the Frameproof that wrote it",
              path.string(), header.version);
  }
  format_ = header.version;
  left_ -= position_ = sizeof header;
}

std::optional<Chunk> SpoolReader::next() {
  const uint64_t start = position_;
  const uint64_t left_before = left_;
  if (start >= damaged_from_) return std::nullopt;
  std::optional<Chunk> chunk = next_as_written();
  for (; chunk && chunk->kind == kPieceChunk; chunk = next_as_written())
    pieces_[chunk->blob.hash] = chunk->blob.pieces[0];
  if (chunk && chunk->kind == kJoinedChunk) chunk = joined(chunk->bytes);
  if (chunk) {
    chunk->blob.start = start;
    return chunk;
  }
  file_.setstate(std::ios::failbit);
  left_ = left_before;
  return std::nullopt;
}

std::optional<Chunk> SpoolReader::joined(ByteView hashes) {
  if (hashes.empty() || hashes.size() % sizeof(Hash) != 0) return std::nullopt;
  std::vector<Hash> all(hashes.size() / sizeof(Hash));
  std::memcpy(all.data(), hashes.data(), hashes.size());
  SpooledBlob blob{all[0]};
  for (const Hash part : std::span(all).subspan(1)) {
    const auto piece = pieces_.find(part);
    if (piece == pieces_.end()) return std::nullopt;
    blob.size += blob.pieces.emplace_back(piece->second).size;
    if (blob.size > kLargestJoinedBlob) return std::nullopt;
  }
  return Chunk{.kind = kBlobChunk, .blob = std::move(blob)};
}

std::optional<Chunk> SpoolReader::next_as_written() {
  ChunkHeader header;
  if (left_ < sizeof header || !read_into(file_, &header, sizeof header) ||
      header.check != header.expected_check() ||
      header.size > std::min(left_ - sizeof header, kLargestBlob))
    return std::nullopt;
  const auto body = static_cast<std::streamoff>(position_ + sizeof header);
  position_ += sizeof header + header.size;
  left_ -= sizeof header + header.size;
  Chunk chunk{.kind = header.kind,
              .blob = {.hash = header.hash, .size = header.size, .pieces = {{body, header.size}}}};
  if (header.kind == kBlobChunk || header.kind == kPieceChunk) {
    // A seek drops what the stream has buffered.
    const auto size = static_cast<std::streamsize>(header.size);
    if (size >= std::ssize(buffer_)) file_.seekg(body + size);
    if (size < std::ssize(buffer_)) file_.ignore(size);
    return chunk;
  }
  chunk.bytes.resize(header.size);
  if (!read_into(file_, chunk.bytes.data(), header.size) || hash_bytes(chunk.bytes) != header.hash)
    return std::nullopt;
  return chunk;
}

}  // namespace fp

#include "format/spool.h"

#include <array>
#include <cerrno>
#include <cstring>

#include "base/disk.h"
#include "base/error.h"

namespace fp {
namespace {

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

bool read_into(std::ifstream& file, void* to, uint64_t size) {
  return static_cast<bool>(file.read(static_cast<char*>(to), static_cast<std::streamsize>(size)));
}

}  // namespace

SpoolWriter::SpoolWriter(const std::filesystem::path& path)
    : path_(path), file_(path, std::ios::binary) {
  const FileHeader header;
  write(view_bytes(&header, sizeof header));
  flush();
}

void SpoolWriter::append(uint32_t kind, Hash hash, ByteView bytes) {
  ChunkHeader header{.kind = kind, .size = bytes.size(), .hash = hash};
  header.check = header.expected_check();
  write(view_bytes(&header, sizeof header));
  write(bytes);
}

void SpoolWriter::append_blob(Hash hash, ByteView bytes) {
  if (blobs_.insert(hash).second) append(kBlobChunk, hash, bytes);
}

void SpoolWriter::append_in_pieces(Hash hash, ByteView bytes) {
  if (bytes.size() <= kPieceBytes || bytes.size() > kLargestJoinedBlob)
    return append_blob(hash, bytes);
  if (!blobs_.insert(hash).second) return;
  std::vector<Hash> hashes{hash};
  for (size_t start = 0; start < bytes.size(); start += kPieceBytes) {
    const ByteView piece = bytes.subspan(start, std::min(kPieceBytes, bytes.size() - start));
    hashes.push_back(hash_bytes(piece));
    if (pieces_.insert(hashes.back()).second) append(kPieceChunk, hashes.back(), piece);
  }
  const ByteView list = view_bytes(hashes.data(), hashes.size() * sizeof(Hash));
  append(kJoinedChunk, hash_bytes(list), list);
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

SpoolReader::SpoolReader(const std::filesystem::path& path) : file_(path, std::ios::binary) {
  std::error_code error;
  left_ = std::filesystem::file_size(path, error);
  if (error) bad_input("cannot read {}: {}", path.string(), error.message());
  if (!file_) bad_input("cannot read {}: {}", path.string(), std::strerror(errno));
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
  left_ -= sizeof header;
}

std::optional<Chunk> SpoolReader::next() {
  const uint64_t left_before = left_;
  std::optional<Chunk> chunk = next_as_written();
  for (; chunk && chunk->kind == kPieceChunk; chunk = next_as_written())
    pieces_[chunk->hash] = {file_.tellg() - std::ssize(chunk->bytes), chunk->bytes.size()};
  if (chunk && chunk->kind == kJoinedChunk) chunk = joined(chunk->bytes);
  if (chunk) return chunk;
  file_.setstate(std::ios::failbit);
  left_ = left_before;
  return std::nullopt;
}

std::optional<Chunk> SpoolReader::joined(ByteView hashes) {
  if (hashes.empty() || hashes.size() % sizeof(Hash) != 0) return std::nullopt;
  std::vector<Hash> all(hashes.size() / sizeof(Hash));
  std::memcpy(all.data(), hashes.data(), hashes.size());
  const std::span<const Hash> parts = std::span(all).subspan(1);
  uint64_t size = 0;
  for (const Hash part : parts) {
    const auto piece = pieces_.find(part);
    if (piece == pieces_.end()) return std::nullopt;
    size += piece->second.size;
    if (size > kLargestJoinedBlob) return std::nullopt;
  }
  Chunk blob{kBlobChunk, all[0], Bytes(size)};
  const std::streampos here = file_.tellg();
  uint8_t* to = blob.bytes.data();
  for (const Hash part : parts) {
    const Piece& piece = pieces_[part];
    file_.seekg(piece.start);
    read_into(file_, to, piece.size);
    to += piece.size;
  }
  if (!file_.seekg(here) || hash_bytes(blob.bytes) != blob.hash) return std::nullopt;
  return blob;
}

std::optional<Chunk> SpoolReader::next_as_written() {
  ChunkHeader header;
  if (left_ >= sizeof header && read_into(file_, &header, sizeof header) &&
      header.check == header.expected_check() &&
      header.size <= std::min(left_ - sizeof header, kLargestBlob)) {
    Chunk chunk{header.kind, header.hash, Bytes(header.size)};
    if (read_into(file_, chunk.bytes.data(), header.size) &&
        hash_bytes(chunk.bytes) == chunk.hash) {
      left_ -= sizeof header + header.size;
      return chunk;
    }
  }
  return std::nullopt;
}

}  // namespace fp

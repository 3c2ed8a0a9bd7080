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
  file_.setstate(std::ios::failbit);
  return std::nullopt;
}

}  // namespace fp

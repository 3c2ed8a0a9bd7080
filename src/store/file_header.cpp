#include "store/file_header.h"

#include <cerrno>
#include <cstring>
#include <fstream>

#include "base/error.h"
#include "format/spool.h"
#include "store/checked_pages.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

// From SQLite's "Database File Format".
constexpr std::string_view kMagic("SQLite format 3\0", 16);
constexpr size_t kHeaderBytes = 100;
constexpr size_t kPageSizeAt = 16;
constexpr size_t kPageCountAt = 28;
constexpr size_t kUserVersionAt = 60;
constexpr size_t kApplicationIdAt = 68;
constexpr uint64_t kLargestPage = 65536;  // Stored as 1.

uint64_t big_endian(std::string_view header, size_t at, size_t bytes) {
  uint64_t value = 0;
  for (const char byte : header.substr(at, bytes)) value = value << 8 | static_cast<uint8_t>(byte);
  return value;
}

std::string read_first_page(const fs::path& path) {
  const std::string name = path.string();
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (status.type() == fs::file_type::not_found) bad_input("{} does not exist", name);
  if (error) bad_input("cannot read {}: {}", name, error.message());
  if (fs::is_directory(status)) bad_input("{} is a folder; name a .frame file", name);
  if (!fs::is_regular_file(status)) {
    bad_input("{} is not an ordinary file; save the capture to one first", name);
  }
  std::ifstream in(path, std::ios::binary);
  if (!in) bad_input("cannot read {}: {}", name, std::strerror(errno));
  std::string header(kPageBytes, '\0');
  header.resize(in.read(header.data(), kPageBytes).gcount());
  return header;
}

}  // namespace

FrameHeader read_file_header(const fs::path& path) {
  const std::string name = path.string();
  const std::string header = read_first_page(path);
  if (header.empty()) bad_input("{} is empty; copy it again, or capture again", name);
  const ByteView first_page = view_bytes(header.data(), header.size());
  const Pages pages = is_as_sealed(first_page) ? Pages::Checked : Pages::Plain;
  if (pages == Pages::Checked && !matches_checksum(first_page, 0)) file_is_damaged(name, kBadPage);
  if (!kMagic.starts_with(header.substr(0, kMagic.size()))) {
    bad_input("{} is not a Frameproof capture; name a file that 'frameproof capture' wrote", name);
  }
  if (header.size() < kHeaderBytes) {
    bad_input("{} is truncated: it ends inside its header; copy it again", name);
  }
  if (big_endian(header, kApplicationIdAt, 4) != kApplicationId) {
    bad_input("{} is another program's SQLite database, not a Frameproof capture", name);
  }

  const uint64_t version = big_endian(header, kUserVersionAt, 4);
  if (version == 0) file_is_damaged(name, "it has no format version");
  if (version > kFormatVersion) {
    bad_input("{} is in format {}, and this Frameproof reads up to format {}; get a newer one",
              name, version, kFormatVersion);
  }

  const uint64_t page = big_endian(header, kPageSizeAt, 2);
  const uint64_t whole = (page == 1 ? kLargestPage : page) * big_endian(header, kPageCountAt, 4);
  if (const uint64_t size = fs::file_size(path); size < whole) {
    bad_input("{} is truncated: it has {} of its {} bytes; copy it again", name, size, whole);
  }
  return {.format = static_cast<uint32_t>(version), .pages = pages};
}

}  // namespace fp

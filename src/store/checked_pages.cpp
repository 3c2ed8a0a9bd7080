#include "store/checked_pages.h"

#include <sqlite3.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "base/hash.h"
#include "base/text.h"
#include "store/page_writer.h"

namespace fp {
namespace {

constexpr size_t kChecksumAt = kPageBytes - sizeof(uint64_t);
// SQLite's change counter, and its copy. Any write raises both, and a flipped bit spoils only one.
constexpr std::array<size_t, 2> kCountersAt{24, 92};
constexpr std::array<uint8_t, 4> kSealedCounter{'S', 'E', 'A', 'L'};

using Page = std::array<uint8_t, kPageBytes>;

// With its number, so that a page in the wrong place does not match.
uint64_t page_checksum(ByteView page, uint64_t number) {
  return hash_bytes(page.first(kChecksumAt)).low ^ number;
}

sqlite3_vfs* system_vfs() { return sqlite3_vfs_find(nullptr); }

// The system's own file follows this in the memory that SQLite gives.
struct CheckedFile {
  sqlite3_file methods;
  PageWriter* writer;  // Null until a page is written.
};

PageWriter*& writer_of(sqlite3_file* file) { return reinterpret_cast<CheckedFile*>(file)->writer; }
sqlite3_file* inner(sqlite3_file* file) {
  return reinterpret_cast<sqlite3_file*>(reinterpret_cast<CheckedFile*>(file) + 1);
}
int finish_writes(sqlite3_file* file) {
  return writer_of(file) ? writer_of(file)->finish() : SQLITE_OK;
}

// SQLite also reads parts of pages: the header, and long values.
int read_checked(sqlite3_file* file, void* into, int size, sqlite3_int64 offset) {
  std::span rest(static_cast<uint8_t*>(into), static_cast<size_t>(size));
  for (auto at = static_cast<uint64_t>(offset); !rest.empty();) {
    Page page;
    const uint64_t number = at / kPageBytes;
    int result = writer_of(file) ? writer_of(file)->finish_page(number) : SQLITE_OK;
    if (result == SQLITE_OK)
      result = inner(file)->pMethods->xRead(
          inner(file), page.data(), kPageBytes,
          static_cast<sqlite3_int64>(number) * sqlite3_int64{kPageBytes});
    if (result != SQLITE_OK) {
      std::ranges::fill(rest, 0);
      return result;
    }
    if (!matches_checksum(page, number)) return SQLITE_IOERR_DATA;
    const size_t count = std::min(rest.size(), kPageBytes - at % kPageBytes);
    std::memcpy(rest.data(), &page[at % kPageBytes], count);
    rest = rest.subspan(count);
    at += count;
  }
  return SQLITE_OK;
}

void seal_page(std::span<uint8_t> page, uint64_t number) {
  if (number == 0) {
    for (const size_t at : kCountersAt) std::ranges::copy(kSealedCounter, &page[at]);
  }
  const uint64_t checksum = page_checksum(page, number);
  std::memcpy(&page[kChecksumAt], &checksum, sizeof checksum);
}

int write_checked(sqlite3_file* file, const void* from, int size, sqlite3_int64 offset) try {
  if (size != kPageBytes || offset % kPageBytes != 0) return SQLITE_IOERR_WRITE;
  if (!writer_of(file)) writer_of(file) = new PageWriter(inner(file), seal_page);
  return writer_of(file)->write(view_bytes(from, kPageBytes), offset / kPageBytes);
} catch (const std::exception&) {
  return SQLITE_IOERR_NOMEM;
}

template <auto kMethod, class... Args>
int pass_on(sqlite3_file* file, Args... args) {
  return (inner(file)->pMethods->*kMethod)(inner(file), args...);
}

template <auto kMethod, class... Args>
int after_writes(sqlite3_file* file, Args... args) {
  const int written = finish_writes(file);
  const int result = pass_on<kMethod>(file, args...);
  return written == SQLITE_OK ? result : written;
}

int close_checked(sqlite3_file* file) {
  const int result = after_writes<&sqlite3_io_methods::xClose>(file);
  delete std::exchange(writer_of(file), nullptr);
  return result;
}

// The hint comes before each write. A commit comes through here too, and so hears of any failure.
int control_checked(sqlite3_file* file, int what, void* argument) {
  if (what == SQLITE_FCNTL_SIZE_HINT) return SQLITE_NOTFOUND;
  return after_writes<&sqlite3_io_methods::xFileControl>(file, what, argument);
}

// Version 1 has no mapping of memory, which would get around the checks.
constexpr sqlite3_io_methods kCheckedMethods{
    .iVersion = 1,
    .xClose = close_checked,
    .xRead = read_checked,
    .xWrite = write_checked,
    .xTruncate = after_writes<&sqlite3_io_methods::xTruncate>,
    .xSync = after_writes<&sqlite3_io_methods::xSync>,
    .xFileSize = after_writes<&sqlite3_io_methods::xFileSize>,
    .xLock = pass_on<&sqlite3_io_methods::xLock>,
    .xUnlock = after_writes<&sqlite3_io_methods::xUnlock>,
    .xCheckReservedLock = pass_on<&sqlite3_io_methods::xCheckReservedLock>,
    .xFileControl = control_checked,
    .xSectorSize = pass_on<&sqlite3_io_methods::xSectorSize>,
    .xDeviceCharacteristics = pass_on<&sqlite3_io_methods::xDeviceCharacteristics>};

int open_checked(sqlite3_vfs*, const char* name, sqlite3_file* file, int flags, int* got_flags) {
  sqlite3_vfs* const system = system_vfs();
  if (!(flags & SQLITE_OPEN_MAIN_DB)) return system->xOpen(system, name, file, flags, got_flags);
  writer_of(file) = nullptr;
  inner(file)->pMethods = nullptr;
  const int result = system->xOpen(system, name, inner(file), flags, got_flags);
  file->pMethods = inner(file)->pMethods ? &kCheckedMethods : nullptr;
  return result;
}

}  // namespace

const char* checking_vfs() {
  static sqlite3_vfs vfs = [] {
    sqlite3_vfs own = *system_vfs();
    own.zName = "frameproof";
    own.szOsFile += sizeof(CheckedFile);
    own.xOpen = open_checked;
    return own;
  }();
  [[maybe_unused]] static const int registered = sqlite3_vfs_register(&vfs, 0);
  return vfs.zName;
}

void make_room_for_checksums(const Database& database) {
  database.execute(text("PRAGMA page_size = {}", kPageBytes));
  int reserved = kPageBytes - kChecksumAt;
  sqlite3_file_control(database.handle(), "main", SQLITE_FCNTL_RESERVE_BYTES, &reserved);
}

bool is_as_sealed(ByteView first_page) {
  return first_page.size() == kPageBytes && std::ranges::any_of(kCountersAt, [&](size_t at) {
           return std::ranges::equal(first_page.subspan(at, kSealedCounter.size()), kSealedCounter);
         });
}

bool matches_checksum(ByteView page, uint64_t number) {
  uint64_t stored = 0;
  std::memcpy(&stored, &page[kChecksumAt], sizeof stored);
  return stored == page_checksum(page, number);
}

}  // namespace fp

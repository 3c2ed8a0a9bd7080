// A checksum at the end of each page of a .frame file, in bytes that SQLite leaves alone.
//
// Other programs read such a file as any database. One that writes to it keeps no checksums, but
// it does count its change in the header. That tells a deliberate edit from damage.
#pragma once

#include "store/database.h"

namespace fp {

constexpr size_t kPageBytes = 8192;
constexpr const char* kBadPage = "a page does not match its checksum";

// The name of an SQLite VFS that sets the checksum of each page that it writes, and gives
// SQLITE_IOERR_DATA for a read of one that does not match.
const char* checking_vfs();

// Before the first write to a new file.
void make_room_for_checksums(const Database& database);

// Whether the file was written with checksums, and by no other program since.
bool is_as_sealed(ByteView first_page);

// Pages count from 0.
bool matches_checksum(ByteView page, uint64_t number);

}  // namespace fp

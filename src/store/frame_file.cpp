#include "store/frame_file.h"

#include "base/error.h"
#include "base/text.h"
#include "store/derived_tables.h"
#include "store/identity.h"
#include "store/own_schema.h"
#include "store/stored_blob.h"

namespace fp {

FrameFile::FrameFile(const std::filesystem::path& path, Threads threads)
    : path_(path), header_(read_file_header(path)) {
  const std::string name = path.string();
  // An immutable file takes no locks, and never gets a journal beside it.
  const std::string uri = file_uri(path, header_.pages) + "&mode=ro&immutable=1";
  database_ = std::make_unique<Database>(uri, name, threads);
  distrust_schema(*database_);
  if (!has_current_tables(*database_, name)) database_ = open_with_derived_tables(*this, uri);
  add_own_views(*database_);
  database_->execute("PRAGMA query_only = ON");
}

std::optional<std::string> FrameFile::api_of(const std::filesystem::path& path) try {
  // Opening a pipe would block.
  if (!std::filesystem::is_regular_file(path)) return std::nullopt;
  const Database database(file_uri(path, read_file_header(path).pages) + "&mode=ro&immutable=1",
                          path.string(), Threads::One);
  distrust_schema(database);
  has_current_tables(database, path.string());
  Statement row = database.prepare("SELECT value FROM meta WHERE key = 'api'");
  return row.step() ? row.string(0) : "";
} catch (const std::runtime_error&) {
  return std::nullopt;
}

FrameFile FrameFile::opened_again() const {
  FrameFile again(path_, Threads::One);
  if (again.identity() != identity())
    bad_input("{} was replaced while it was being read; try again", path_.string());
  return again;
}

int64_t FrameFile::count(std::string_view table) const {
  // Counting reads every row, and events are numbered from 1 with no holes.
  Statement rows = prepare(table == "events" ? "SELECT max(id) FROM event_rows"
                                             : text("SELECT count(*) FROM {}", table));
  return rows.step() ? rows.integer(0) : 0;
}

std::string FrameFile::meta(std::string_view key) const {
  Statement row = prepare("SELECT value FROM meta WHERE key = ?");
  return row.with(key).step() ? row.string(0) : std::string();
}

Bytes FrameFile::blob(Hash hash) const { return stored_blob(*database_, path_.string(), hash); }

Bytes FrameFile::blob(std::string_view hex) const {
  const std::optional<Hash> hash = hash_from_hex(hex);
  if (!hash) file_is_damaged(path_.string(), text("'{}' is not the hash of a blob", hex));
  return blob(*hash);
}

uint64_t FrameFile::blob_size(std::string_view hex) const {
  return stored_blob_size(*database_, path_.string(), hex);
}

Bytes FrameFile::blob_part(std::string_view hex, uint64_t first, uint64_t size) const {
  return stored_blob_part(*database_, path_.string(), hex, first, size);
}

Hash FrameFile::identity() const {
  const auto noted = pages_are_checked() ? hash_from_hex(meta(kIdentityKey)) : std::nullopt;
  return noted ? *noted : work_out_identity(*database_);
}

}  // namespace fp

#include "store/frame_file.h"

#include <sqlite3.h>

#include "base/error.h"
#include "store/file_header.h"
#include "store/schema_text.h"
#include "store/stored_blob.h"

namespace fp {
namespace {

std::filesystem::path checked(const std::filesystem::path& path) {
  check_file_header(path);
  return path;
}

// A capture may come from anyone, so none of the SQL inside it runs.
void distrust_schema(const Database& database) {
  sqlite3_db_config(database.handle(), SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
  for (const int feature : {SQLITE_DBCONFIG_TRUSTED_SCHEMA, SQLITE_DBCONFIG_ENABLE_TRIGGER,
                            SQLITE_DBCONFIG_ENABLE_VIEW, SQLITE_DBCONFIG_ENABLE_FTS3_TOKENIZER}) {
    sqlite3_db_config(database.handle(), feature, 0, nullptr);
  }
  database.execute("PRAGMA cell_size_check = ON; PRAGMA temp_store = MEMORY");
}

// A generated column, which would run the file's own SQL, reads as another column.
std::string columns_of(const Database& database, const std::string& table) {
  Statement row = database.prepare(
      "SELECT group_concat(name || ' ' || hidden || ',', '') FROM pragma_table_xinfo(?)");
  row.with(table).step();
  return row.string(0);
}

// Checks that our tables are there, and hides the file's views behind temporary ones of our own.
void apply_own_schema(const Database& database, const std::string& name) {
  const Database model;
  model.execute(kSchemaText);

  Statement tables = model.prepare("SELECT name, sql FROM sqlite_schema WHERE type = 'table'");
  Statement stored = database.prepare(
      "SELECT sql FROM sqlite_schema WHERE type = 'table' AND rootpage > 0 AND name = ?");
  while (tables.step()) {
    const std::string table = tables.string(0);
    if (!stored.with(table).step()) file_is_damaged(name, text("its table '{}' is missing", table));
    if (stored.string(0) != tables.string(1) &&
        !columns_of(database, table).starts_with(columns_of(model, table))) {
      file_is_damaged(name, text("its table '{}' has other columns than a capture's", table));
    }
  }

  Statement views = model.prepare(
      "SELECT replace(sql, 'CREATE VIEW', 'CREATE TEMP VIEW') FROM sqlite_schema "
      "WHERE type = 'view'");
  while (views.step()) database.execute(views.string(0));
}

}  // namespace

FrameFile::FrameFile(const std::filesystem::path& path)
    : path_(checked(path)), database_(path, Database::Mode::Read) {
  distrust_schema(database_);
  apply_own_schema(database_, path.string());
}

std::string FrameFile::meta(std::string_view key) const {
  Statement row = prepare("SELECT value FROM meta WHERE key = ?");
  return row.with(key).step() ? row.string(0) : std::string();
}

Bytes FrameFile::blob(Hash hash) const { return stored_blob(database_, path_.string(), hash); }

Bytes FrameFile::blob(std::string_view hex) const {
  const std::optional<Hash> hash = hash_from_hex(hex);
  if (!hash) file_is_damaged(path_.string(), text("'{}' is not the hash of a blob", hex));
  return blob(*hash);
}

}  // namespace fp

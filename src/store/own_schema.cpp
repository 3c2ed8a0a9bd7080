#include "store/own_schema.h"

#include <sqlite3.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <vector>

#include "base/text.h"
#include "store/schema_text.h"

namespace fp {
namespace {

using enum KeptTable::Use;

constexpr KeptTable kKeptTables[] = {
    {"chunks", "id,hash,size,data", InPlace},
    {"blobs", "hash,size,chunks", InPlace},
    {"records", "id,kind,data,blob", InPlace},
    {"meta", "key,value", Copied},
    {"gaps", "id,kind,event,resource,reason", Copied},
    {"snapshots", "id,event,shader,frame,submission", Copied},
    {"stalls", "queue,cause,last_finished,first_unfinished,detail", Copied},
    {"checkpoints", "id,blob", Input},
    {"contents", "id,blob", Input},
    {"shaders", "hash,stage,order_dependent,blob,disassembly_error,disassembly", Input}};

struct SchemaEntry {
  bool is_view = false;
  std::string table;
  std::string sql;
};

// By name, with each table before its indexes.
using Schema = std::vector<std::pair<std::string, SchemaEntry>>;

Schema schema_of(const Database& database) {
  Schema schema;
  Statement row = database.prepare(
      "SELECT name, type = 'view', tbl_name, sql FROM sqlite_schema WHERE sql NOT NULL");
  while (row.step()) {
    schema.push_back(
        {row.string(0),
         {.is_view = row.integer(1) != 0, .table = row.string(2), .sql = row.string(3)}});
  }
  return schema;
}

const Schema& todays_schema() {
  static const Schema schema = [] {
    const Database model;
    model.execute(kSchemaText);
    return schema_of(model);
  }();
  return schema;
}

// A generated column would run the file's own SQL.
void check_columns(const Database& database, std::string_view name, const KeptTable& table) {
  Statement stored = database.prepare(
      "SELECT 1 FROM sqlite_schema WHERE type = 'table' AND rootpage > 0 AND name = ?");
  if (!stored.with(table.name).step())
    file_is_damaged(name, text("its table '{}' is missing", table.name));
  Statement plain =
      database.prepare("SELECT max(name = ?2) AND NOT max(hidden) FROM pragma_table_xinfo(?1)");
  for (const auto column : std::views::split(table.columns, ',')) {
    if (!plain.with(table.name, std::string_view(column)).step() || plain.integer(0) == 0)
      file_is_damaged(name, text("its table '{}' has other columns than a capture's", table.name));
  }
}

}  // namespace

std::span<const KeptTable> kept_tables() { return kKeptTables; }

void distrust_schema(const Database& database) {
  sqlite3_db_config(database.handle(), SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
  for (const int feature : {SQLITE_DBCONFIG_TRUSTED_SCHEMA, SQLITE_DBCONFIG_ENABLE_TRIGGER,
                            SQLITE_DBCONFIG_ENABLE_VIEW, SQLITE_DBCONFIG_ENABLE_FTS3_TOKENIZER}) {
    sqlite3_db_config(database.handle(), feature, 0, nullptr);
  }
  database.execute("PRAGMA cell_size_check = ON; PRAGMA temp_store = MEMORY");
}

bool has_current_tables(const Database& database, std::string_view name) {
  std::map<std::string, std::string> stored;
  for (auto& [key, entry] : schema_of(database)) stored[key] = std::move(entry.sql);
  const bool current = std::ranges::all_of(todays_schema(), [&](const auto& own) {
    return own.second.is_view || stored[own.first] == own.second.sql;
  });
  if (current) return true;
  for (const KeptTable& table : kKeptTables) check_columns(database, name, table);
  return false;
}

void add_own_tables(const Database& database) {
  for (const auto& [key, entry] : todays_schema()) {
    const auto* const kept = std::ranges::find(kKeptTables, entry.table, &KeptTable::name);
    if (kept == std::end(kKeptTables) || kept->use != InPlace) database.execute(entry.sql);
  }
}

void add_own_views(const Database& database) {
  constexpr std::string_view kCreate = "CREATE";
  for (const auto& [key, entry] : todays_schema()) {
    if (entry.is_view) database.execute("CREATE TEMP" + entry.sql.substr(kCreate.size()));
  }
}

}  // namespace fp

#include "store/derived_tables.h"

#include <algorithm>
#include <list>
#include <mutex>

#include "base/error.h"
#include "store/own_schema.h"

namespace fp {
namespace {

constexpr size_t kFilesKept = 4;

struct FileState {
  std::string uri;
  uintmax_t size = 0;
  std::filesystem::file_time_type written;

  bool operator==(const FileState&) const = default;
};

struct DerivedTables {
  FileState of;
  std::string uri;
  std::unique_ptr<Database> keeper;  // They last as long as any connection to them.
};

struct TableCache {
  TableDeriver deriver = nullptr;
  std::mutex mutex;
  std::list<DerivedTables> files;  // The last used comes first.
  uint64_t made = 0;
};

TableCache& table_cache() {
  static TableCache cache;
  return cache;
}

std::unique_ptr<Database> open_both(const std::string& tables_uri, const std::string& file_uri,
                                    const FrameFile& file, Threads threads) {
  auto database = std::make_unique<Database>(tables_uri, file.path().string(), threads);
  distrust_schema(*database);
  database->prepare("ATTACH ? AS stored").run(file_uri + "&cache=private");
  return database;
}

void fill_tables(const Database& database, const FrameFile& file, TableDeriver deriver) {
  if (!deriver) throw std::logic_error("this program cannot derive the tables of an older file");
  database.execute(
      text("BEGIN; PRAGMA application_id = {};"
           "PRAGMA user_version = {}",
           kApplicationId, file.format()));
  add_own_tables(database);
  add_own_views(database);
  FrameWriter tables(database, file.path().string());
  deriver(file, tables);
  tables.end_long_tables();
  for (const KeptTable& table : kept_tables()) {
    if (table.use != KeptTable::Use::Copied) continue;
    database.execute(
        text("DELETE FROM main.{0}; INSERT INTO main.{0} ({1}) SELECT {1} FROM stored.{0}",
             table.name, table.columns));
  }
  if (database
          .prepare(
              "SELECT 1 FROM pragma_table_xinfo('snapshots', 'stored') WHERE name = 'nanoseconds'")
          .step()) {
    database.execute(
        "UPDATE main.snapshots AS own SET nanoseconds = s.nanoseconds"
        " FROM stored.snapshots AS s WHERE s.id = own.id");
  }
  database.execute("COMMIT; DETACH stored");
}

}  // namespace

void set_table_deriver(TableDeriver deriver) { table_cache().deriver = deriver; }

std::unique_ptr<Database> open_with_derived_tables(const FrameFile& file,
                                                   const std::string& file_uri) {
  const FileState state{.uri = file_uri,
                        .size = std::filesystem::file_size(file.path()),
                        .written = std::filesystem::last_write_time(file.path())};
  TableCache& cache = table_cache();
  const std::scoped_lock lock(cache.mutex);
  if (const auto known = std::ranges::find(cache.files, state, &DerivedTables::of);
      known != cache.files.end()) {
    cache.files.splice(cache.files.begin(), cache.files, known);
  } else {
    // Of SQLite's ways to share memory between connections, only this has no limit of 2 GiB.
    std::string uri = text("file:tables-{}?mode=memory&cache=shared", ++cache.made);
    std::unique_ptr<Database> keeper = open_both(uri, file_uri, file, Threads::One);
    fill_tables(*keeper, file, cache.deriver);
    cache.files.push_front({.of = state, .uri = std::move(uri), .keeper = std::move(keeper)});
    if (cache.files.size() > kFilesKept) cache.files.pop_back();
  }
  return open_both(cache.files.front().uri, file_uri, file, Threads::Any);
}

}  // namespace fp

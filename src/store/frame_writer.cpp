#include "store/frame_writer.h"

#include "base/error.h"
#include "format/spool.h"
#include "store/checked_pages.h"
#include "store/file_header.h"
#include "store/identity.h"
#include "store/schema_text.h"
#include "store/staged_file.h"
#include "store/stored_blob.h"

namespace fp {

// The blobs go straight to the file, and the tables beside it until it is committed.
struct FrameWriter::NewFile {
  explicit NewFile(const std::filesystem::path& path)
      : file(path),
        database(std::in_place, file_uri(file.temporary(), Pages::Checked), path.string(),
                 Threads::One),
        tables(path) {
    make_room_for_checksums(*database);
    begin_new_file(*database);
    database->execute(text("PRAGMA application_id = {}; PRAGMA user_version = {}", kApplicationId,
                           kFormatVersion));
    database->execute(kSchemaText);
    tables.get().execute(kSchemaText);
    // Its pages are written once, and should still be in the core's own cache by then.
    database->execute("PRAGMA cache_size = -1280");
    blobs.emplace(*database, file.temporary());
  }

  StagedFile file;
  std::optional<Database> database;
  SideDatabase tables;
  std::optional<BlobWriter> blobs;
};

void check_writable(const std::filesystem::path& path) {
  const StagedFile trial(path);
  remove_abandoned_files(trial.temporary().parent_path());
}

FrameWriter::FrameWriter(const std::filesystem::path& path)
    : new_file_(std::make_unique<NewFile>(path)),
      database_(new_file_->tables.get()),
      name_(path.string()) {}

FrameWriter::FrameWriter(const Database& database, std::string name)
    : database_(database), name_(std::move(name)) {}

FrameWriter::~FrameWriter() = default;

Statement FrameWriter::prepare(std::string_view sql) const { return database_.prepare(sql); }

Statement& FrameWriter::inserter(const char* into, size_t columns) {
  if (const auto known = inserters_.find(into); known != inserters_.end()) return known->second;
  const std::string sql =
      text("INSERT {} VALUES ({})", into, joined(std::vector<std::string>(columns, "?"), ","));
  return inserters_.emplace(into, prepare(sql)).first->second;
}

void FrameWriter::set_meta(std::string_view key, std::string_view value) {
  insert("OR REPLACE INTO meta", key, value);
}

LongTable& FrameWriter::long_table(const char* into, size_t columns) {
  for (const auto& [known, table] : long_tables_) {
    if (known == into) return *table;
  }
  auto table = std::make_unique<LongTable>(database_, into, columns, new_file_ ? name_ : "");
  return *long_tables_.emplace_back(into, std::move(table)).second;
}

void FrameWriter::end_long_tables(const Database& into) {
  for (const auto& [name, table] : std::exchange(long_tables_, {})) table->finish(into);
}

BlobWriter& FrameWriter::blobs() { return *new_file_->blobs; }

std::optional<Bytes> FrameWriter::blob(Hash hash) {
  if (blob_source) return blob_source(hash);
  if (!prepare("SELECT 1 FROM blobs WHERE hash = ?").with(to_hex(hash)).step()) return std::nullopt;
  return stored_blob(database_, name_, hash);
}

void FrameWriter::commit() {
  const Database& whole = *new_file_->database;
  new_file_->blobs->finish();
  whole.execute("PRAGMA cache_size = -8192");
  inserters_.clear();
  new_file_->tables.move_rows_to(whole);
  end_long_tables(whole);
  whole.prepare("INSERT OR REPLACE INTO meta VALUES (?, ?)")
      .run(kIdentityKey, to_hex(work_out_identity(whole)));
  whole.execute("COMMIT");
  new_file_->blobs->end_flush();
  new_file_->blobs.reset();
  new_file_->database.reset();
  new_file_->file.commit();
}

}  // namespace fp

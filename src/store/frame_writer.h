// Writes a .frame file, which appears whole or not at all.
#pragma once

#include <memory>
#include <unordered_map>

#include "base/hash.h"
#include "store/blob_writer.h"
#include "store/long_table.h"

namespace fp {

// Throws an Error that names the cause if a file could not be put at `path`. Leaves nothing behind,
// and clears away what killed writers left there.
void check_writable(const std::filesystem::path& path);

class FrameWriter {
 public:
  // Makes the empty tables in a temporary file beside `path`, which is removed unless committed.
  explicit FrameWriter(const std::filesystem::path& path);
  // Only fills tables, in a database that has them and the blobs of the sealed file `name`. It
  // takes no blob and no commit().
  FrameWriter(const Database& database, std::string name);
  ~FrameWriter();

  // Statements must be destroyed before commit().
  Statement prepare(std::string_view sql) const;
  // One row, with a value for each column. `into` is a literal, as "OR IGNORE INTO placements".
  void insert(const char* into, const auto&... values) {
    inserter(into, sizeof...(values)).run(values...);
  }

  // The same for a table that may get a row for each call, through this literal alone. Its rows
  // cannot be read before end_long_tables().
  void append(const char* into, const auto&... values) {
    long_table(into, sizeof...(values)).add(values...);
  }
  // No row may be appended after this.
  void end_long_tables() { end_long_tables(database_); }

  void set_meta(std::string_view key, std::string_view value);

  // One thread may use this while another fills the tables.
  BlobWriter& blobs();
  // Where blob() finds those of a new file.
  std::function<std::optional<Bytes>(Hash)> blob_source;
  // Empty if the capture has none.
  std::optional<Bytes> blob(Hash hash);

  // Flushes the file to the disk, then renames it over `path`.
  void commit();

 private:
  struct NewFile;

  Statement& inserter(const char* into, size_t columns);
  LongTable& long_table(const char* into, size_t columns);
  void end_long_tables(const Database& into);

  std::unique_ptr<NewFile> new_file_;
  const Database& database_;
  std::string name_;
  std::unordered_map<const char*, Statement> inserters_;
  std::vector<std::pair<const char*, std::unique_ptr<LongTable>>> long_tables_;
};

}  // namespace fp

// Writes a .frame file, which appears whole or not at all.
#pragma once

#include <memory>
#include <unordered_map>

#include "base/hash.h"
#include "store/database.h"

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

  void set_meta(std::string_view key, std::string_view value);

  // `hash` is that of `bytes`. A blob that is there already is left alone.
  void add_blob(Hash hash, ByteView bytes);
  // Empty unless it was added.
  std::optional<Bytes> blob(Hash hash);

  // Flushes the file to the disk, then renames it over `path`.
  void commit();

 private:
  struct NewFile;

  Statement& inserter(const char* into, size_t columns);

  std::unique_ptr<NewFile> new_file_;
  const Database& database_;
  std::string name_;
  std::unordered_map<const char*, Statement> inserters_;
};

}  // namespace fp

// Reads a .frame file. Reading never changes it.
#pragma once

#include <memory>

#include "base/hash.h"
#include "store/file_header.h"

namespace fp {

class FrameFile {
 public:
  // Anything but a whole capture of a known version throws an Error that names the cause. Tables
  // of another version than today's are derived again, once for the process.
  explicit FrameFile(const std::filesystem::path& path, Threads threads = Threads::Any);
  // Its `meta.api`, without deriving any table. Empty if that cannot be read.
  static std::optional<std::string> api_of(const std::filesystem::path& path);
  // The same capture, for one thread at a time. Throws an Error if another has taken its name.
  FrameFile opened_again() const;

  Statement prepare(std::string_view sql) const { return database_->prepare(sql); }
  const Database& database() const { return *database_; }
  const std::filesystem::path& path() const { return path_; }
  uint32_t format() const { return header_.format; }
  // False for format 1, and for a file that another program has written to.
  bool pages_are_checked() const { return header_.pages == Pages::Checked; }

  // Empty if the key is absent.
  std::string meta(std::string_view key) const;

  // Its call's name. Empty if there is no such event.
  std::string call_at(auto event) const {
    Statement row = prepare("SELECT call FROM events WHERE id = ?");
    return row.with(event).step() ? row.string(0) : "";
  }

  // The rows of a table, whose name must not come from a user.
  int64_t count(std::string_view table) const;

  // Checked against the hash.
  Bytes blob(Hash hash) const;
  Bytes blob(std::string_view hex) const;
  uint64_t blob_size(std::string_view hex) const;
  // Checked against the hashes of the chunks that hold it.
  Bytes blob_part(std::string_view hex, uint64_t first, uint64_t size) const;

  // Names the capture: its steps, and the bytes of its checkpoints, contents and shaders. It is
  // the same for a copy of the file. It costs a read of the small steps unless pages are checked.
  Hash identity() const;

 private:
  std::filesystem::path path_;
  FrameHeader header_;
  std::unique_ptr<Database> database_;
};

}  // namespace fp

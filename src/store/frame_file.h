// Reads a .frame file. Reading never changes it.
#pragma once

#include "base/hash.h"
#include "store/database.h"

namespace fp {

constexpr int32_t kApplicationId = 0x46505246;  // "FPRF"
constexpr int32_t kFormatVersion = 1;

class FrameFile {
 public:
  // Anything but a whole capture of a known version throws an Error that names the cause.
  explicit FrameFile(const std::filesystem::path& path);

  Statement prepare(std::string_view sql) const { return database_.prepare(sql); }
  const Database& database() const { return database_; }
  const std::filesystem::path& path() const { return path_; }

  // Empty if the key is absent.
  std::string meta(std::string_view key) const;

  // Checked against the hash.
  Bytes blob(Hash hash) const;
  Bytes blob(std::string_view hex) const;

 private:
  std::filesystem::path path_;
  Database database_;
};

}  // namespace fp

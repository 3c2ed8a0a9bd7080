// Which files a client may have read or written.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace fp {

class FileAccess {
 public:
  using Path = std::filesystem::path;

  // Throws an Error for a file that is no capture, or a folder that is none.
  FileAccess(const std::vector<Path>& given, const std::optional<Path>& folder,
             const std::optional<Path>& output);

  // The real path of a file that was given, or that lies under the folder. With no name, that of
  // the only one. Otherwise it throws an Error, which does not tell whether such a file exists.
  Path capture(const std::optional<std::string>& name) const;

  struct Listing {
    std::vector<std::string> names;
    bool is_whole = true;
  };
  // What was given, then the .frame files under the folder.
  Listing captures() const;

  bool may_write() const { return output_.has_value(); }
  // A new file in the folder for output. Throws an Error unless `name` is plain and free.
  Path new_file(const std::string& name) const;

 private:
  std::optional<Path> under_folder(const Path& name) const;

  struct Given {
    Path named;
    Path real;
  };
  std::vector<Given> given_;
  std::optional<Given> folder_;
  std::optional<Path> output_;
};

}  // namespace fp

#include "mcp/file_access.h"

#include <algorithm>

#include "base/error.h"
#include "format/setting_values.h"
#include "mcp/real_path.h"
#include "store/frame_file.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostFolderEntries = 100000;
constexpr size_t kLongestNewName = 200;

fs::path real_folder(const fs::path& folder) {
  const std::optional<fs::path> real = real_path(folder);
  if (!real || !fs::is_directory(*real))
    bad_input("{} is not a folder; make it first, or name another", folder.string());
  return *real;
}

bool lies_under(const fs::path& path, const fs::path& folder) {
  const fs::path way = path.lexically_relative(folder);
  return !way.empty() && *way.begin() != "..";
}

}  // namespace

FileAccess::FileAccess(const std::vector<Path>& given, const std::optional<Path>& folder,
                       const std::optional<Path>& output) {
  for (const Path& file : given) {
    const FrameFile is_a_capture(file);
    const std::optional<Path> real = real_path(file);
    if (!real) bad_input("cannot tell where {} lies", file.string());
    given_.push_back({file.lexically_normal(), *real});
  }
  if (folder) folder_ = {fs::absolute(*folder).lexically_normal(), real_folder(*folder)};
  if (output) output_ = real_folder(*output);
}

// The name is looked at before the disk is: on Windows, to open a share is to log in there.
std::optional<fs::path> FileAccess::under_folder(const Path& name) const {
  if (!folder_) return std::nullopt;
  const Path whole = (folder_->real / name).lexically_normal();
  if (!lies_under(whole, folder_->real) && !lies_under(whole, folder_->named)) return std::nullopt;
  const std::optional<Path> real = real_path(whole);
  std::error_code unreadable;
  const bool may_be_read =
      real && lies_under(*real, folder_->real) && fs::is_regular_file(*real, unreadable);
  return may_be_read ? real : std::nullopt;
}

fs::path FileAccess::capture(const std::optional<std::string>& name) const {
  if (!name) {
    if (given_.size() == 1) return given_[0].real;
    const Listing all = captures();
    if (all.names.size() == 1 && all.is_whole) {
      if (const std::optional<Path> only = under_folder(all.names[0])) return *only;
    }
    bad_input("there are {}, so give `file`; the tool `captures` lists them",
              count_text(all.names.size(), "capture"));
  }
  const Path asked(*name);
  for (const Given& file : given_) {
    if (asked == file.real || asked.lexically_normal() == file.named) return file.real;
  }
  if (const std::optional<Path> found = under_folder(asked)) return *found;
  bad_input("'{}' is no file that this server was given{}; the tool `captures` lists those", *name,
            folder_ ? " or that lies under its folder" : "");
}

FileAccess::Listing FileAccess::captures() const {
  Listing all;
  for (const Given& file : given_) all.names.push_back(file.named.string());
  if (!folder_) return all;
  std::error_code error;
  fs::recursive_directory_iterator entry(folder_->real,
                                         fs::directory_options::skip_permission_denied, error);
  for (size_t seen = 0; !error && entry != fs::end(entry); entry.increment(error)) {
    if (++seen > kMostFolderEntries) break;
    if (lower_case(entry->path().extension().string()) != ".frame") continue;
    const std::optional<Path> real = under_folder(entry->path());
    if (!real || std::ranges::contains(given_, *real, &Given::real)) continue;
    const Path name = entry->path().lexically_relative(folder_->real);
    const bool is_taken = std::ranges::contains(given_, name, &Given::named);
    all.names.push_back((is_taken ? entry->path() : name).generic_string());
  }
  all.is_whole = !error && entry == fs::end(entry);
  std::sort(all.names.begin() + std::ssize(given_), all.names.end());
  return all;
}

fs::path FileAccess::new_file(const std::string& name) const {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) || letter == '-' || letter == '_' || letter == '.';
  };
  if (name.empty() || name.size() > kLongestNewName || name[0] == '.' ||
      !std::ranges::all_of(name, is_plain)) {
    bad_input("a file's name has up to {} of a-z, A-Z, 0-9, '-', '_' and '.', and no folder",
              kLongestNewName);
  }
  Path path = output_.value() / name;
  if (fs::exists(fs::symlink_status(path)))
    bad_input("{} exists, and nothing is replaced; give another name", name);
  return path;
}

}  // namespace fp

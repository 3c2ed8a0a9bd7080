#include "store/staged_file.h"

#include <cerrno>
#include <chrono>
#include <cstring>
#include <fstream>
#include <random>

#include "base/disk.h"
#include "base/error.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPrefix = ".frameproof-";

std::string temporary_name(uint64_t number) { return text("{}{:016x}.tmp", kPrefix, number); }

[[noreturn]] void cannot_write(const fs::path& path, std::string_view cause) {
  bad_input("cannot write {}: {}", path.string(), cause);
}

fs::path destination_of(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (fs::is_directory(status) || !path.has_filename()) {
    cannot_write(path, "it is a folder; name a file");
  }
  if (status.type() == fs::file_type::not_found) {
    const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
    if (!fs::exists(folder, error)) {
      cannot_write(path, text("the folder {} does not exist; make it first", folder.string()));
    }
    if (!fs::is_directory(folder, error)) {
      cannot_write(path, text("{} is not a folder", folder.string()));
    }
    return fs::absolute(path);
  }
  if (error) cannot_write(path, error.message());
  if (!fs::is_regular_file(status)) cannot_write(path, "it is not an ordinary file; name another");
  if ((status.permissions() & fs::perms::owner_write) == fs::perms::none) {
    cannot_write(path, "it is read-only; remove it, or name another file");
  }
  return fs::is_symlink(path) ? fs::canonical(path) : fs::absolute(path);
}

}  // namespace

StagedFile::StagedFile(const fs::path& path) : path_(path), destination_(destination_of(path)) {
  std::random_device random;
  temporary_ = destination_.parent_path() / temporary_name(uint64_t{random()} << 32 | random());
  if (!std::ofstream(temporary_, std::ios::binary)) {
    cannot_write(path, text("no file can be made in its folder ({}); choose another folder",
                            std::strerror(errno)));
  }
}

StagedFile::~StagedFile() {
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

void StagedFile::commit() {
  if (const std::error_code error = flush_and_rename(temporary_, destination_)) {
    cannot_write(path_, error.message());
  }
  temporary_.clear();
}

void remove_abandoned_files(const fs::path& folder) {
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::days(1);
  std::error_code ignored;
  for (const fs::path& file : fs::directory_iterator(folder, ignored)) {
    const std::string name = file.filename().string();
    if (name.size() == temporary_name(0).size() && name.starts_with(kPrefix) &&
        name.ends_with(".tmp") && fs::last_write_time(file, ignored) < long_ago) {
      fs::remove(file, ignored);
    }
  }
}

void write_whole_file(const fs::path& path, ByteView bytes) {
  StagedFile file(path);
  std::ofstream out(file.temporary(), std::ios::binary);
  out.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  out.close();
  if (!out) cannot_write(path, std::strerror(errno));
  file.commit();
}

}  // namespace fp

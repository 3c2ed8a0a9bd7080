#include "launch/spool_folder.h"

#include <algorithm>
#include <fstream>
#include <tuple>

#include "base/error.h"

namespace fp {

namespace fs = std::filesystem;

std::vector<fs::path> spools_in(const fs::path& folder, bool unfinished_too) {
  std::vector<std::tuple<fs::file_time_type, size_t, fs::path>> dated;
  std::error_code ignored;
  for (const fs::path& file : fs::directory_iterator(folder, ignored)) {
    const std::string name = file.filename().string();
    if (name.ends_with(".spool") || (unfinished_too && name.ends_with(".spool.part"))) {
      // Within one tick of the clock, the length puts number 9 before number 10.
      dated.emplace_back(fs::last_write_time(file, ignored), name.size(), file);
    }
  }
  std::ranges::sort(dated);
  std::vector<fs::path> spools;
  spools.reserve(dated.size());
  for (auto& entry : dated) spools.push_back(std::move(std::get<fs::path>(entry)));
  return spools;
}

SpoolFolder::SpoolFolder(const fs::path& parent) {
  for (int number = 1;; ++number) {
    std::error_code error;
    // Wine would take ".." after a link to mean another folder.
    path_ =
        fs::weakly_canonical(fs::absolute(parent), error) / text("frameproof-spools-{}", number);
    if (!error && fs::create_directory(path_, error)) return;
    if (error && error != std::errc::file_exists) {
      bad_input("spools cannot be written in {}: {}; name another folder with --folder",
                parent.string(), error.message());
    }
  }
}

SpoolFolder::~SpoolFolder() {
  std::error_code ignored;
  if (spools_in(path_, true).empty()) fs::remove_all(path_, ignored);
}

std::optional<StandinProgress> SpoolFolder::progress() const {
  std::optional<StandinProgress> total;
  std::error_code ignored;
  for (const fs::path& file : fs::directory_iterator(path_, ignored)) {
    if (file.extension() != kProgressExtension) continue;
    StandinProgress one;
    std::ifstream(file, std::ios::binary).read(reinterpret_cast<char*>(&one), sizeof one);
    if (!total) total.emplace();
    total->devices += one.devices;
    total->presents = std::max(total->presents, one.presents);
    if (one.last_failure != 0) total->last_failure = one.last_failure;
  }
  return total;
}

std::set<std::string> SpoolFolder::dispatched_shaders() const {
  std::set<std::string> hashes;
  std::error_code ignored;
  for (const fs::path& file : fs::directory_iterator(path_, ignored)) {
    if (file.extension() != kShadersExtension) continue;
    std::ifstream lines(file);
    for (std::string hash; lines >> hash;) hashes.insert(hash);
  }
  return hashes;
}

std::string SpoolFolder::log() const {
  constexpr std::streamoff kMostBytes = 4096;
  std::ifstream file(path_ / kLogFile, std::ios::binary | std::ios::ate);
  std::string lines;
  if (file.tellg() > kMostBytes) {
    std::getline(file.seekg(-kMostBytes, std::ios::end), lines);
  } else {
    file.seekg(0);
  }
  lines.clear();
  std::getline(file, lines, '\0');
  while (lines.ends_with('\n')) lines.pop_back();
  return lines;
}

}  // namespace fp

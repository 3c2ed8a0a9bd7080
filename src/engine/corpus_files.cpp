#include "engine/corpus_files.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/read_value.h"
#include "format/setting_values.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

std::string sort_key(const fs::path& path) { return path.generic_string(); }

std::vector<fs::path> captures_below(const fs::path& folder) {
  std::vector<fs::path> found;
  std::error_code error;
  for (fs::recursive_directory_iterator each(folder, error), end; !error && each != end;
       each.increment(error)) {
    std::error_code broken_link;
    if (lower_case(each->path().extension().string()) == ".frame" &&
        !each->is_directory(broken_link)) {
      found.push_back(each->path());
    }
  }
  if (error) bad_input("cannot list all that is in {}: {}", folder.string(), error.message());
  if (found.empty()) bad_input("the folder {} holds no .frame file", folder.string());
  std::ranges::sort(found, {}, sort_key);
  return found;
}

}  // namespace

std::vector<fs::path> corpus_files(const std::vector<fs::path>& given) {
  std::vector<fs::path> files;
  std::set<fs::path> seen;
  for (const fs::path& path : given) {
    std::error_code absent;
    for (const fs::path& file :
         fs::is_directory(path, absent) ? captures_below(path) : std::vector{path}) {
      if (seen.insert(fs::absolute(file).lexically_normal()).second) files.push_back(file);
    }
  }
  return files;
}

CorpusShard shard_from(const std::string& word) {
  CorpusShard shard{0, 0};
  if (const size_t slash = word.find('/'); slash != std::string::npos) {
    read_value("each side of --shard", word.substr(0, slash), shard.index);
    read_value("each side of --shard", word.substr(slash + 1), shard.count);
  }
  if (shard.index < 1 || shard.index > shard.count)
    bad_input("--shard takes I/N with I from 1 to N, as 2/4, but got '{}'", word);
  return shard;
}

std::vector<fs::path> files_of_shard(const std::vector<fs::path>& all, CorpusShard shard) {
  std::vector<std::string> names(all.size());
  std::ranges::transform(all, names.begin(), sort_key);
  std::ranges::sort(names);
  std::vector<fs::path> files;
  for (const fs::path& file : all) {
    const size_t rank = std::ranges::lower_bound(names, sort_key(file)) - names.begin();
    if (rank % shard.count == shard.index - 1) files.push_back(file);
  }
  return files;
}

}  // namespace fp

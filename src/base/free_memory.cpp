#include "base/free_memory.h"

#include <algorithm>
#include <fstream>
#include <optional>
#include <sstream>
#include <string>

namespace fp {
namespace {

namespace fs = std::filesystem;

// The number that follows `label` at the start of a line. Empty for a word such as "max".
std::optional<uint64_t> number_in(const fs::path& file, std::string_view label = {}) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    uint64_t number = 0;
    if (line.starts_with(label) && std::istringstream(line.substr(label.size())) >> number)
      return number;
  }
  return std::nullopt;
}

// Cached files count as used, but give way.
uint64_t free_in_group(const fs::path& group, bool version_2) {
  const auto limit = number_in(group / (version_2 ? "memory.max" : "memory.limit_in_bytes"));
  if (!limit) return UINT64_MAX;
  const uint64_t used =
      number_in(group / "memory.stat", version_2 ? "anon " : "total_rss ").value_or(0) +
      number_in(group / "memory.stat", version_2 ? "shmem " : "total_shmem ").value_or(0);
  return *limit - std::min(used, *limit);
}

}  // namespace

uint64_t free_memory_in(const fs::path& process) {
  const fs::path root = process.parent_path().parent_path();
  const auto available = number_in(root / "proc/meminfo", "MemAvailable:");
  uint64_t least = std::min(available ? *available * 1024 : UINT64_MAX,
                            number_in(process / "limits", "Max data size").value_or(UINT64_MAX));
  std::ifstream groups(process / "cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool version_2 = line.starts_with("0::/");
    if (!version_2 && !line.contains(":memory:/")) continue;
    // Each group above it limits it too, and a container sees its own group as the topmost.
    fs::path group = root / (version_2 ? "sys/fs/cgroup" : "sys/fs/cgroup/memory");
    least = std::min(least, free_in_group(group, version_2));
    for (const fs::path& name : fs::path(line.substr(line.find(":/") + 2)))
      least = std::min(least, free_in_group(group /= name, version_2));
  }
  return least;
}

}  // namespace fp

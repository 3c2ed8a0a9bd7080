#include "launch/standin_swap.h"

#include <algorithm>
#include <fstream>

#include "base/error.h"
#include "format/standin_files.h"
#include "launch/executable.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kNames[] = {"d3d12.dll", "dxgi.dll"};

bool same_bytes(const fs::path& first, const fs::path& second) {
  using Reader = std::istreambuf_iterator<char>;
  std::ifstream one(first, std::ios::binary);
  std::ifstream other(second, std::ios::binary);
  return std::equal(Reader(one), Reader(), Reader(other), Reader());
}

std::optional<fs::path> find_chained(const fs::path& folder, std::string_view name) {
  std::string chained = text("{}{}", name, kChainedSuffix);
  if (auto found = find_ignoring_case(folder, chained)) return found;
  // So a folder is left that the first release installed, and the user's DLL must not stay lost.
  chained[name.size()] = '.';
  return find_ignoring_case(folder, chained);
}

fs::path own_name(const fs::path& chained) {
  return chained.native().substr(0, chained.native().size() - kChainedSuffix.size());
}

std::string two_versions(const fs::path& present, const fs::path& chained) {
  return text(
      "{} was replaced while Frameproof was in its folder, and the earlier file is still there as "
      "{}; delete the one that you do not want, then run `frameproof uninstall` on the folder",
      present.string(), chained.filename().string());
}

}  // namespace

// Both stand-ins, of any version, hold the name of the function that joins them.
bool is_standin(const fs::path& file) { return file_mentions(file, "frameprooffinddxgiexport"); }

void swap_in(const fs::path& folder, const fs::path& standins) {
  for (const std::string_view name : kNames) {
    if (const auto chained = find_chained(folder, name))
      fs::rename(*chained, own_name(*chained) += kChainedSuffix);
    const std::optional<fs::path> present = find_ignoring_case(folder, name);
    const bool ours = present && is_standin(*present);
    // A running program may have it loaded.
    if (ours && same_bytes(*present, standins / name)) continue;
    const fs::path incoming = folder / kBookkeepingFolder / "incoming";
    fs::remove(incoming);
    fs::copy_file(standins / name, incoming);
    if (ours) {
      fs::remove(*present);
    } else if (present) {
      if (const auto chained = find_chained(folder, name)) {
        bad_input("{}", two_versions(*present, *chained));
      }
      fs::rename(*present, fs::path(*present) += kChainedSuffix);
    }
    fs::rename(incoming, folder / name);
  }
}

bool swap_out(const fs::path& folder) {
  bool changed = false;
  std::string conflict;
  for (const std::string_view name : kNames) {
    std::optional<fs::path> present = find_ignoring_case(folder, name);
    if (present && is_standin(*present)) {
      changed = fs::remove(*present);
      present.reset();
    }
    const std::optional<fs::path> chained = find_chained(folder, name);
    if (chained && present) {
      conflict = two_versions(*present, *chained);
    } else if (chained) {
      fs::rename(*chained, own_name(*chained));
      changed = true;
    }
  }
  if (!conflict.empty()) bad_input("{}", conflict);
  return changed;
}

}  // namespace fp

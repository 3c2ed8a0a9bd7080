#include "launch/listeners.h"

#include <fstream>

#include "base/hash.h"
#include "format/setting_keys.h"
#include "format/standin_files.h"
#include "launch/installation.h"
#include "launch/this_process.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

fs::path list_folder() { return state_folder() / "listeners"; }

fs::path entry_for(const fs::path& folder, std::string_view extension) {
  fs::create_directories(list_folder());
  const std::string name = folder.string();
  return (list_folder() / to_hex(hash_bytes(view_bytes(name.data(), name.size())))) += extension;
}

fs::path lock_of(fs::path entry) { return entry.replace_extension(".lock"); }

// No path holds a null character.
void write_entry(const fs::path& entry, const fs::path& program_folder, const fs::path& spools) {
  const fs::path draft = fs::path(entry).replace_extension(".draft");
  std::ofstream(draft, std::ios::binary) << program_folder.string() << '\0' << spools.string();
  fs::rename(draft, entry);
}

Listener read_entry(const fs::path& entry) {
  std::ifstream file(entry, std::ios::binary);
  std::string program_folder;
  std::string spool_folder;
  std::getline(file, program_folder, '\0');
  std::getline(file, spool_folder, '\0');
  return {program_folder, spool_folder, entry.extension() == ".run"};
}

}  // namespace

ListedRun::ListedRun(const fs::path& program_folder, const fs::path& spool_folder)
    : entry_(entry_for(spool_folder, ".run")), lock_(LockFile::try_take(lock_of(entry_))) {
  write_entry(entry_, program_folder, spool_folder);
}

ListedRun::~ListedRun() {
  std::error_code ignored;
  fs::remove(entry_, ignored);
}

void list_installation(const fs::path& folder) {
  write_entry(entry_for(folder, ".installed"), folder, {});
}

fs::path spool_folder_of_installation(const fs::path& folder) {
  const std::string chosen = resolve_settings(settings_in_folder(folder)).folder;
  return chosen.empty() ? folder / kDefaultSpoolFolder : fs::path(chosen);
}

std::vector<Listener> listeners() {
  std::vector<Listener> found;
  std::error_code ignored;
  for (const fs::path& entry : fs::directory_iterator(list_folder(), ignored)) {
    if (entry.extension() != ".run" && entry.extension() != ".installed") continue;
    Listener listener = read_entry(entry);
    if (listener.running ? !LockFile::try_take(lock_of(entry))
                         : is_installed(listener.program_folder)) {
      found.push_back(std::move(listener));
    } else {
      fs::remove(entry, ignored);
    }
  }
  return found;
}

}  // namespace fp

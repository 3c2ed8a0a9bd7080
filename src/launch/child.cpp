#include "launch/child.h"

#include <fstream>
#include <iterator>

#include "launch/scratch_folder.h"
#include "launch/this_process.h"

namespace fp {
namespace {

std::string contents_of(const std::filesystem::path& path) {
  std::ifstream file(path);
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace

ChildResult run_child(const std::vector<std::string>& words, TimeLimit limit) {
  std::vector<std::string> command = words;
  command.insert(command.begin(), own_executable().string());
  // Not pipes, which Wine's background programs would hold open.
  const ScratchFolder folder;
  ChildResult result = run_to_files(command, folder.path() / "out", folder.path() / "err", limit);
  result.output = contents_of(folder.path() / "out");
  result.errors = contents_of(folder.path() / "err");
  return result;
}

}  // namespace fp

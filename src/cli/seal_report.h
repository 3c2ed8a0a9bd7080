// Seals a spool, and tells the user of the file.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/error.h"
#include "d3d12/tables/seal.h"

namespace fp {

struct SealedFile {
  std::filesystem::path path;
  SealSummary summary;
};

// Adds the tool's version and the time to `meta`. The spool is left as it is. Once `should_stop`
// gives true, an Error is thrown and nothing is written.
SealedFile seal_and_tell(const std::filesystem::path& spool, const std::filesystem::path& output,
                         std::map<std::string, std::string> meta,
                         const std::function<bool()>& should_stop = {},
                         const std::function<void(const SealSummary&)>& before_commit = {});

// {"captures": [...]}, on standard output.
void print_sealed_json(const std::vector<SealedFile>& files);

// RuntimeFailed if the GPU stalled. Incomplete if there are no files, or one has gaps.
ExitCode sealed_exit_code(const std::vector<SealedFile>& files);

// `word` as it would be typed in this system's shell, for a command that a message suggests.
std::string shell_word(const std::string& word);

}  // namespace fp

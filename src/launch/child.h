// Runs a command of this tool in a process of its own, which may crash or hang.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace fp {

struct ChildResult {
  int exit_code = 0;  // A signal gives 128 plus its number.
  bool timed_out = false;
  std::string output;
  std::string errors;
};

using TimeLimit = std::optional<std::chrono::seconds>;

// `words` start with the command's name. Several threads may call it at once, but not while a
// Process exists. At the time limit the process is killed, with all that it started.
ChildResult run_child(const std::vector<std::string>& words, TimeLimit limit = {});

// The system's part of that. It leaves the result's texts empty.
ChildResult run_to_files(const std::vector<std::string>& command,
                         const std::filesystem::path& output, const std::filesystem::path& errors,
                         TimeLimit limit);

}  // namespace fp

// Verifies many captures, each in a process of its own, and holds them to the known differences.
#pragma once

#include "cli/runtime_flags.h"
#include "cli/verify_known.h"
#include "launch/child.h"

namespace fp {

struct CorpusSettings {
  std::vector<std::string> words;  // For each child, after its file.
  RuntimeChoice runtime;
  uint32_t jobs = 1;
  TimeLimit time_limit;
  bool strict = false;
  std::vector<KnownDifference> known;
};

// What the reports keep of one capture.
struct FileResult {
  std::string file;
  FileOutcome outcome = FileOutcome::Passed;
  double seconds = 0;
  std::string summary;               // One line.
  std::vector<std::string> details;  // Of what is not as it should be.
  std::vector<std::string> reasons;  // The known differences that applied.
  std::vector<size_t> unused_lines;  // Those that name the file and did not.
  RanOn captured_on;
  RanOn replayed_on;
};

ExitCode exit_code_of(FileOutcome outcome);

// `each` is called on this thread, in the order of the files, with the file's report as JSON.
std::vector<FileResult> verify_files(
    const std::vector<std::filesystem::path>& files, const CorpusSettings& settings,
    const std::function<void(const FileResult&, const Json& report)>& each);

}  // namespace fp
